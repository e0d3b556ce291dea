package org.hexagondiff.diff;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.model.Choices;
import org.hexagondiff.model.DeclaredInput;
import org.hexagondiff.model.InputShapes;
import org.hexagondiff.model.Outline;
import org.hexagondiff.tensor.Names;

/**
 * Reads one model of a pair so that the inputs of both get the same sizes: the user's, or else the
 * other model's, or else usual ones.
 */
final class InputSizes {
  /** What dynamic axes get where nothing else sizes them. */
  record Usual(int batch, int side, int length) {}

  static final Usual FIRST = new Usual(1, 64, 16);

  /** A batch of one hides whatever mixes samples. */
  private static final Usual BATCH = new Usual(2, FIRST.side, FIRST.length);

  /** An even size hides how a strided window treats the end. */
  private static final Usual ODD = new Usual(1, FIRST.side + 1, FIRST.length + 1);

  private static final int NAMES_SHOWN = 3;

  private InputSizes() {}

  static void requireInputs(Outline.Source first, Outline.Source second, Choices given) {
    for (String name : given.inputs()) {
      if (!names(first).contains(name) && !names(second).contains(name)) {
        throw new Refusal("neither model has an input named " + Names.quoted(name));
      }
    }
  }

  static Outline read(Outline.Source own, Outline.Source other, Choices given, Usual sizes) {
    Map<String, String> renamed = new HashMap<>();
    Map<String, List<Integer>> usual = new HashMap<>();
    Map<String, int[]> layouts = new HashMap<>();
    int[] partners = PortComparison.partners(names(own), names(other));
    for (int k = 0; k < partners.length; k++) {
      DeclaredInput input = own.inputs().get(k);
      DeclaredInput partner = partners[k] < 0 ? input : other.inputs().get(partners[k]);
      renamed.put(partner.name(), input.name());
      usual.put(input.name(), usual(input, partner, sizes));
      layouts.put(input.name(), layout(input, partner));
    }
    Choices choices =
        given
            .withFixed(renamed(given.fixed(), renamed))
            .withShapes(inOwnLayout(renamed(given.shapes(), renamed), own, layouts))
            .withSamples(inOwnLayout(renamed(given.samples(), renamed), own, layouts))
            .asForPair();
    return own.read(choices, usual);
  }

  private static List<String> names(Outline.Source model) {
    List<String> names = new ArrayList<>();
    for (DeclaredInput input : model.inputs()) {
      names.add(input.name());
    }
    return names;
  }

  /** What is said of an input's partner holds of it too, unless it is named itself. */
  private static <T> Map<String, T> renamed(Map<String, T> said, Map<String, String> names) {
    Map<String, T> own = new HashMap<>();
    for (Map.Entry<String, T> entry : said.entrySet()) {
      String name = names.getOrDefault(entry.getKey(), entry.getKey());
      own.put(name, said.getOrDefault(name, entry.getValue()));
    }
    return own;
  }

  /** A shape that is given in the partner's layout sizes an input too. */
  private static Map<String, List<Integer>> inOwnLayout(
      Map<String, List<Integer>> shapes, Outline.Source own, Map<String, int[]> layouts) {
    Map<String, List<Integer>> moved = new HashMap<>(shapes);
    for (DeclaredInput input : own.inputs()) {
      int[] axes = layouts.getOrDefault(input.name(), new int[0]);
      moved.replaceAll(
          (name, shape) -> {
            // Samples may be stacked along a further axis, and the only array needs no name.
            int stack = shape.size() - axes.length;
            boolean meant = name.equals(input.name()) || own.inputs().size() == 1;
            if (!meant || stack < 0 || agree(sizes(input), shape.subList(stack, shape.size()))) {
              return shape;
            }
            List<Integer> turned = new ArrayList<>(shape.subList(0, stack));
            turned.addAll(permuted(shape.subList(stack, shape.size()), axes));
            return agree(sizes(input), turned.subList(stack, shape.size())) ? turned : shape;
          });
    }
    return moved;
  }

  /** The partner's axes in an input's order: as they are, unless only another layout fits. */
  private static int[] layout(DeclaredInput input, DeclaredInput partner) {
    List<Integer> own = sizes(input);
    List<Integer> theirs = sizes(partner);
    if (own.size() > 2 && own.size() == theirs.size() && !lends(own, theirs)) {
      for (int[] axes : PortComparison.layouts(own.size())) {
        if (lends(own, permuted(theirs, axes))) {
          return axes;
        }
      }
    }
    return IntStream.range(0, theirs.size()).toArray();
  }

  private static List<Integer> permuted(List<Integer> sizes, int[] axes) {
    return Arrays.stream(axes).mapToObj(sizes::get).toList();
  }

  private static boolean lends(List<Integer> own, List<Integer> theirs) {
    return agree(own, theirs) || agree(theirs, own);
  }

  /** Whether a shape has each size that is declared, the first aside. */
  private static boolean agree(List<Integer> declared, List<Integer> shape) {
    boolean agree = declared.size() == shape.size();
    for (int a = 1; agree && a < declared.size(); a++) {
      agree = declared.get(a) == 0 || declared.get(a).equals(shape.get(a));
    }
    return agree;
  }

  private static List<Integer> sizes(DeclaredInput input) {
    List<Integer> sizes = new ArrayList<>();
    if (input.axes() != null) {
      for (DeclaredInput.Axis axis : input.axes()) {
        sizes.add(axis.size());
      }
    }
    return sizes;
  }

  private static int batchAxis(DeclaredInput input) {
    return new InputShapes(List.of()).batchAxis(input);
  }

  /** The other sizes that are worth a look, where both models take them. */
  static List<Usual> others(Outline.Source first, Outline.Source second) {
    List<Usual> others = new ArrayList<>();
    for (Usual other : List.of(BATCH, ODD)) {
      if (takes(first, second, other) && takes(second, first, other)) {
        others.add(other);
      }
    }
    return others;
  }

  private static boolean takes(Outline.Source own, Outline.Source other, Usual sizes) {
    int[] partners = PortComparison.partners(names(own), names(other));
    boolean changes = false;
    for (int k = 0; k < partners.length; k++) {
      DeclaredInput input = own.inputs().get(k);
      DeclaredInput partner = partners[k] < 0 ? input : other.inputs().get(partners[k]);
      changes |= !usual(input, partner, sizes).equals(usual(input, partner, FIRST));
    }
    return changes;
  }

  /** The shape of a stack of one sample. */
  private static List<Integer> usual(DeclaredInput input, DeclaredInput other, Usual sizes) {
    List<Integer> own = sizes(input);
    int[] axes = layout(input, other);
    List<Integer> partner = permuted(sizes(other), axes);
    boolean lends = agree(own, partner);
    List<Integer> shape = new ArrayList<>(List.of(1));
    for (int a = 0; a < own.size(); a++) {
      // Partners must get one size, whatever each calls the axis.
      boolean batches = a == batchAxis(input) || (lends && axes[a] == batchAxis(other));
      int usual = batches ? sizes.batch : own.size() > 3 ? sizes.side : sizes.length;
      int lent = lends ? partner.get(a) : 0;
      shape.add(own.get(a) > 0 ? own.get(a) : lent > 0 ? lent : usual);
    }
    return shape;
  }

  /** Clauses on the inputs that were given a size or held fixed, in the first's terms. */
  static List<String> conditions(
      Outline.Source first, Outline.Source second, Outline read, Choices given) {
    int[] partners = PortComparison.partners(names(first), names(second));
    Set<String> dynamic = new TreeSet<>();
    for (int k = 0; k < partners.length; k++) {
      DeclaredInput input = first.inputs().get(k);
      if (isDynamic(input) || (partners[k] >= 0 && isDynamic(second.inputs().get(partners[k])))) {
        dynamic.add(input.name());
      }
    }
    Map<List<Integer>, List<String>> byShape = new LinkedHashMap<>();
    for (Outline.End input : read.inputs()) {
      if (dynamic.contains(input.name())) {
        byShape.computeIfAbsent(input.shape(), unused -> new ArrayList<>()).add(input.name());
      }
    }
    List<String> conditions = new ArrayList<>();
    byShape.forEach((shape, names) -> conditions.add(have(names) + " the shape " + shape));
    if (!given.fixed().isEmpty()) {
      conditions.add(
          have(List.copyOf(new TreeSet<>(given.fixed().keySet()))) + " the values given");
    }
    return conditions;
  }

  private static boolean isDynamic(DeclaredInput input) {
    return input.axes() == null || sizes(input).contains(0);
  }

  private static String have(List<String> names) {
    return Names.list(names, NAMES_SHOWN) + (names.size() == 1 ? " has" : " have");
  }
}
