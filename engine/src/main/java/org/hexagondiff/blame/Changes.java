package org.hexagondiff.blame;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.hexagondiff.blame.Change.Cause;
import org.hexagondiff.blame.Splice.Section;
import org.hexagondiff.diff.Counterparts;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.LayerParts;
import org.hexagondiff.graph.Node;
import org.hexagondiff.graph.Numbers;

/** Tells what each section that differs holds, and which of the first's nodes answer for it. */
final class Changes {
  private final Splice splice;
  private final Side first;
  private final Side second;

  /** The first's tensors whose counterparts are rounded. */
  private final BitSet rounded = new BitSet();

  private final Set<String> secondStored = new HashSet<>();

  /** The first's nodes whose numbers have changed. */
  private final Set<String> altered = new HashSet<>();

  private Changes(Splice splice) {
    this.splice = splice;
    first = splice.first;
    second = splice.second;
    for (int t = 0; t < second.size(); t++) {
      secondStored.addAll(second.node(t).stored());
      if (second.rounds(t) && splice.joints[t] != Joints.NONE) {
        rounded.set(splice.joints[t]);
      }
    }
  }

  /** A stored tensor that serves many sections, as in a recurrence, is one change. */
  static List<Change> of(Splice splice, List<Section> sections) {
    Changes namer = new Changes(splice);
    List<Change> parts = sections.stream().map(namer::describe).toList();
    parts.stream()
        .filter(part -> !part.cause().rounds())
        .forEach(part -> namer.altered.addAll(part.nodes()));
    Map<List<?>, Change> changes = new LinkedHashMap<>();
    for (int k = 0; k < parts.size(); k++) {
      Change part = namer.withNeighbours(parts.get(k), sections.get(k));
      changes.merge(List.of(part.cause(), part.name()), part, Changes::joined);
    }
    return List.copyOf(changes.values());
  }

  static Change joined(Change one, Change other) {
    Set<String> nodes = new LinkedHashSet<>(one.nodes());
    nodes.addAll(other.nodes());
    BitSet joints = (BitSet) one.joints().clone();
    joints.or(other.joints());
    long bytes = Math.max(one.bytes(), other.bytes());
    return new Change(one.cause(), one.name(), List.copyOf(nodes), joints, bytes);
  }

  private Change describe(Section section) {
    List<Integer> ours = new ArrayList<>(Arrays.stream(section.ours()).boxed().toList());
    List<Integer> theirs = new ArrayList<>();
    for (int t : section.theirs()) {
      int[] same = those(ours, own -> isCopy(own, t));
      if (same.length > 0) {
        ours.remove((Integer) same[0]);
      } else {
        theirs.add(t);
      }
    }
    int[] roundings = those(theirs, second::rounds);
    ours.removeIf(
        own -> Arrays.stream(roundings).anyMatch(t -> Joints.absorbs(first, own, second, t)));
    int[] weights = those(theirs, second::mixes);
    int[] unmatched = those(theirs, t -> second.mixes(t) && !second.partnered.get(t));
    int[] former = those(ours, first::rounds);
    int[] dropped =
        those(
            ours,
            t -> (first.bends(t) && former.length == 0) || (first.mixes(t) && weights.length == 0));

    if (unmatched.length > 0) {
      List<String> names =
          IntStream.of(unmatched).mapToObj(t -> storedName(second.node(t))).toList();
      return change(Cause.UNMATCHED, names.get(0), section, names);
    } else if (dropped.length > 0) {
      // A whole branch is dropped by the sum that no longer reads it.
      int end = splice.joints[section.joint()];
      boolean branch = first.layer(end) instanceof Layer.Sum && dropped.length > 1;
      List<String> nodes =
          names(
              first,
              branch
                  ? IntStream.concat(IntStream.of(end), IntStream.of(dropped)).toArray()
                  : dropped);
      return change(Cause.NODE, nodes.get(0), section, nodes);
    } else if (weights.length > 0) {
      int[] own = those(ours, first::mixes);
      Node node = second.node(weights[0]);
      boolean bias =
          own.length == 1
              && roundings.length == 0
              && biasMovesMost(first.layer(own[0]), node.layer());
      List<String> nodes = names(first, own);
      if (own.length == 1 && roundings.length == 0) {
        LayerParts a = LayerParts.of(first.layer(own[0]));
        LayerParts b = LayerParts.of(node.layer());
        String shift = first.node(own[0]).biasNode();
        // The layer may hold the shift of a later node, such as a normalisation's mean.
        if (!nodes.contains(shift) && !Arrays.equals(a.bias(), b.bias())) {
          if (isWiredAlike(own[0], weights[0]) && apart(a.numbers(), b.numbers()) == 0) {
            return changedShift(shift, section, those(ours, t -> t != own[0]), a.bias().length);
          }
          nodes.add(bias ? 0 : 1, shift);
        }
      } else if (roundings.length > 0) {
        // The first's graph has a lone bias within its layer, and so lacks the name of that node.
        nodes.addAll(names(second, those(theirs, t -> isBias(t, roundings))));
      }
      return change(Cause.WEIGHTS, bias ? biasName(node) : storedName(node), section, nodes);
    } else if (roundings.length > 0) {
      int last = roundings[roundings.length - 1];
      Cause cause = second.layer(last) instanceof Layer.Half ? Cause.FLOAT16 : Cause.QUANTISER;
      return change(cause, second.name(last), section, names(first, those(ours, t -> true)));
    }
    int[] added = those(theirs, second::bends);
    int[] constants = those(theirs, t -> ours.stream().anyMatch(own -> isWiredAlike(own, t)));
    List<String> nodes = names(first, those(ours, t -> true));
    if (constants.length > 0 && added.length == 0) {
      Stream<String> stored =
          IntStream.of(constants).boxed().flatMap(t -> second.node(t).stored().stream());
      return change(Cause.CONSTANTS, stored.findFirst().orElse(nodes.get(0)), section, nodes);
    }
    // A replaced node may keep its name, and the first's layers be all in the second as well.
    List<String> replaced =
        names(
            second,
            those(theirs, t -> first.has(second.name(t)) && !nodes.contains(second.name(t))));
    nodes.addAll(0, replaced);
    String name =
        added.length > 0
            ? second.name(added[0])
            : nodes.isEmpty() ? second.name(section.joint()) : nodes.get(0);
    return change(Cause.NODE, name, section, nodes);
  }

  private Change changedShift(String shift, Section section, int[] others, int numbers) {
    Set<String> nodes = new LinkedHashSet<>(List.of(shift));
    nodes.addAll(names(first, others));
    BitSet joints = new BitSet();
    joints.set(section.joint());
    return new Change(
        Cause.CONSTANTS, shift, List.copyOf(nodes), joints, (long) Float.BYTES * numbers);
  }

  private boolean isCopy(int ours, int theirs) {
    return first.rounding.get(ours) == second.rounding.get(theirs)
        && Counterparts.isSame(first.node(ours), second.node(theirs));
  }

  private boolean isWiredAlike(int ours, int theirs) {
    return first.layer(ours) instanceof Layer.Affine a
        && second.layer(theirs) instanceof Layer.Affine b
        && Arrays.deepEquals(a.wiring(), b.wiring());
  }

  private boolean isBias(int tensor, int[] roundings) {
    return !second.node(tensor).stored().isEmpty()
        && !second.mixes(tensor)
        && Arrays.stream(roundings).noneMatch(t -> second.name(t).equals(second.name(tensor)));
  }

  private Change change(Cause cause, String name, Section section, List<String> nodes) {
    BitSet joints = new BitSet();
    joints.set(section.joint());
    long numbers = 0;
    for (int t : section.ours()) {
      LayerParts parts = LayerParts.of(first.layer(t));
      int biases = first.shifts(t) ? parts.bias().length : 0;
      numbers += first.mixes(t) ? (long) parts.numbers().length() + biases : 0;
    }
    if (nodes.isEmpty() && !cause.rounds()) {
      nodes = List.of(first.name(splice.joints[section.joint()]));
    }
    return new Change(cause, name, nodes, joints, Float.BYTES * numbers);
  }

  /** Converters round a tensor as long as any node that writes or reads it is converted. */
  private Change withNeighbours(Change change, Section section) {
    if (!change.cause().rounds()) {
      return change;
    }
    int end = splice.joints[section.joint()];
    Set<String> nodes = new LinkedHashSet<>();
    // A dynamic quantiser, which scales by what it finds, serves its readers alone.
    if (Arrays.stream(section.theirs()).noneMatch(t -> isScaling(t, change))) {
      int start = splice.joints[second.rounds(section.joint()) ? source(section) : section.joint()];
      if (start > 0 && !(change.cause() == Cause.QUANTISER && followsFloat(start))) {
        nodes.add(first.name(start));
      }
      nodes.addAll(change.nodes());
    }
    BitSet seen = new BitSet();
    for (int reader : first.readers(end)) {
      addReaders(reader, change.cause(), seen, nodes);
    }
    // The layers that join several outputs are named for them all, and are no node of the file.
    int output = first.graph.output();
    if (first.layer(output) instanceof Layer.Sum && first.name(output).contains(", ")) {
      nodes.remove(first.name(output));
    }
    if (nodes.isEmpty()) {
      nodes.add(first.name(end == 0 && first.size() > 1 ? 1 : end));
    }
    return new Change(change.cause(), change.name(), List.copyOf(nodes), change.joints(), 0);
  }

  private boolean isScaling(int tensor, Change change) {
    return second.layer(tensor) instanceof Layer.Product
        && second.name(tensor).equals(change.name());
  }

  /** The joint that a rounding reads, or else its own. */
  private int source(Section section) {
    int before = second.unrounded(section.joint());
    return splice.joints[before] == Joints.NONE ? section.joint() : before;
  }

  /** Adds a reader's node, and those that read what it passes on unrounded, as a max pool does. */
  private void addReaders(int tensor, Cause cause, BitSet seen, Set<String> nodes) {
    if (seen.get(tensor) || (cause == Cause.QUANTISER && isFloat(tensor))) {
      return;
    }
    seen.set(tensor);
    nodes.add(first.name(tensor));
    if (!rounded.get(tensor) && !first.mixes(tensor)) {
      first.readers(tensor).forEach(reader -> addReaders(reader, cause, seen, nodes));
    }
  }

  /** A node in float asks for no quantiser, and nor do those that read its values unrounded. */
  private boolean followsFloat(int tensor) {
    int at = tensor;
    while (at > 0
        && !isFloat(at)
        && !first.mixes(at)
        && first.inputs(at).length > 0
        && !rounded.get(first.inputs(at)[0])) {
      at = first.inputs(at)[0];
    }
    return isFloat(at);
  }

  /** Whether the second model has a node's stored tensors just as they were. */
  private boolean isFloat(int tensor) {
    List<String> stored = first.node(tensor).stored();
    return !stored.isEmpty()
        && secondStored.containsAll(stored)
        && !altered.contains(first.name(tensor));
  }

  private static int[] those(List<Integer> tensors, IntPredicate test) {
    return tensors.stream().mapToInt(t -> t).filter(test).toArray();
  }

  private static List<String> names(Side side, int[] tensors) {
    return new ArrayList<>(IntStream.of(tensors).mapToObj(side::name).distinct().toList());
  }

  private static String storedName(Node node) {
    return node.stored().isEmpty() ? node.name() : node.stored().get(0);
  }

  /** Among scales and zero points only its name tells a bias; else it counts with the weights. */
  private static String biasName(Node node) {
    List<String> stored = node.stored();
    return stored.stream()
        .filter(name -> name.toLowerCase(Locale.ROOT).contains("bias"))
        .findFirst()
        .orElse(stored.size() == 2 ? stored.get(1) : storedName(node));
  }

  /** Whether the biases moved further in all than the weights did. */
  private static boolean biasMovesMost(Layer ours, Layer theirs) {
    LayerParts a = LayerParts.of(ours);
    LayerParts b = LayerParts.of(theirs);
    return apart(Numbers.of(a.bias()), Numbers.of(b.bias())) > apart(a.numbers(), b.numbers());
  }

  private static double apart(Numbers a, Numbers b) {
    double sum = 0;
    for (int k = 0; k < Math.min(a.length(), b.length()); k++) {
      sum += Math.abs(a.at(k) - b.at(k));
    }
    return sum;
  }
}
