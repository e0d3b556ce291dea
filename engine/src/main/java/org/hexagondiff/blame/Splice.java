package org.hexagondiff.blame;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.hexagondiff.diff.Counterparts;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Node;
import org.jspecify.annotations.Nullable;

/**
 * Two graphs cut into sections at their {@link Joints}. Any choice of one graph for each section
 * makes a graph, so any change can be made or undone by itself. Immutable once made.
 */
public final class Splice {
  /**
   * What each graph computes between a joint and those before it.
   *
   * @param joint the second's tensor that it ends in
   * @param ours the first's layers; none if it passes a joint on as it is
   * @param sources for each tensor of the first that those read, the joint that stands for it
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Section(int joint, int[] ours, int[] theirs, Map<Integer, Integer> sources) {}

  final Side first;
  final Side second;
  final int[] joints;

  private final List<Section> sections = new ArrayList<>();
  private final List<Change> changes;

  private Splice(Side first, Side second, List<Counterparts> pairs) {
    this.first = first;
    this.second = second;
    joints = Joints.of(first, second, pairs);
    Map<Integer, Integer> latest = new HashMap<>(Map.of(0, 0));
    for (int t = 1; t < joints.length; t++) {
      if (joints[t] != Joints.NONE) {
        sections.add(section(t, latest));
        latest.put(joints[t], t);
      }
    }
    changes = Changes.of(this, sections.stream().filter(this::differs).toList());
  }

  /** Null if it is stopped. No quantiser of the graphs may have a runtime's rule. */
  public static @Nullable Splice of(Graph first, Graph second, BooleanSupplier stop) {
    Side ours = new Side(first);
    Side theirs = new Side(second);
    List<Counterparts> pairs = Counterparts.of(ours.graph, theirs.graph, stop);
    return stop.getAsBoolean() ? null : new Splice(ours, theirs, pairs);
  }

  /** All that differs, in the second graph's order. */
  public List<Change> changes() {
    return changes;
  }

  public Graph first() {
    return first.graph;
  }

  public Graph second() {
    return second.graph;
  }

  /**
   * The name by which the second's converter knew a node of the first. onnxruntime's dynamic
   * quantiser makes each Gemm a MatMul, and renames it, before it reads the nodes to exclude.
   */
  public String nameForConverter(String node) {
    String renamed = node + "_MatMul";
    return second.hasNameFrom(renamed + "_quant") && !first.hasNameFrom(renamed) ? renamed : node;
  }

  private Section section(int joint, Map<Integer, Integer> latest) {
    int[] theirs = second.behind(joint, t -> joints[t] != Joints.NONE);
    // A tensor and its rounding stand for the same one. Both sides should read the same of them.
    Map<Integer, Integer> sources = new HashMap<>();
    for (int t : theirs) {
      for (int input : second.inputs(t)) {
        if (joints[input] != Joints.NONE) {
          sources.put(joints[input], input);
        }
      }
    }
    int end = joints[joint];
    int[] ours =
        sources.containsKey(end) || end == 0 ? new int[0] : first.behind(end, latest::containsKey);
    sources.putIfAbsent(0, 0);
    for (int t : ours) {
      for (int input : first.inputs(t)) {
        if (latest.containsKey(input)) {
          sources.putIfAbsent(input, latest.get(input));
        }
      }
    }
    return new Section(joint, ours, theirs, sources);
  }

  private boolean differs(Section section) {
    return !isSame(joints[section.joint], section.joint, new HashSet<>());
  }

  private boolean isSame(int ours, int theirs, Set<List<Integer>> seen) {
    if (!seen.add(List.of(ours, theirs))) {
      return true;
    }
    boolean same = Counterparts.isSame(first.node(ours), second.node(theirs));
    int[] read = first.inputs(ours);
    int[] also = second.inputs(theirs);
    for (int k = 0; same && k < read.length; k++) {
      int joint = joints[also[k]];
      same = joint == Joints.NONE ? isSame(read[k], also[k], seen) : joint == read[k];
    }
    return same;
  }

  /**
   * A graph with some changes made.
   *
   * @param untouched for each joint that no change reaches, the first graph's tensor that it equals
   */
  record Mixture(Graph graph, Map<Integer, Integer> untouched) {}

  /** The second graph with these of its changes, and as the first wherever it has another. */
  public Graph with(Collection<Change> made) {
    return mix(made).graph;
  }

  Mixture mix(Collection<Change> made) {
    BitSet reached = new BitSet();
    made.forEach(change -> reached.or(change.joints()));
    BitSet undone = new BitSet();
    changes.forEach(change -> undone.or(change.joints()));
    undone.andNot(reached);
    Builder builder = new Builder();
    int[] ours = new int[first.size()];
    int[] theirs = new int[second.size()];
    Map<Integer, Integer> untouched = new HashMap<>(Map.of(0, 0));
    for (Section section : sections) {
      if (undone.get(section.joint)) {
        section.sources.forEach((tensor, joint) -> ours[tensor] = theirs[joint]);
        builder.copy(first, section.ours, ours);
        theirs[section.joint] = ours[joints[section.joint]];
      } else {
        builder.copy(second, section.theirs, theirs);
      }
      boolean fed =
          section.sources.values().stream().anyMatch(reached::get)
              || Arrays.stream(section.theirs)
                  .flatMap(t -> Arrays.stream(second.inputs(t)))
                  .anyMatch(reached::get);
      if (fed || reached.get(section.joint)) {
        reached.set(section.joint);
      } else {
        untouched.put(theirs[section.joint], joints[section.joint]);
      }
    }
    return builder.finish(theirs[second.graph.output()], untouched);
  }

  /** A product's limit holds for what its own graph feeds it, and proofs rest on it. */
  static Node withoutLimit(Node node) {
    if (!(node.layer() instanceof Layer.Product p)) {
      return node;
    }
    Layer free =
        new Layer.Product(
            p.left(),
            p.right(),
            p.batch(),
            p.rows(),
            p.inner(),
            p.columns(),
            Double.POSITIVE_INFINITY);
    return node.with(free);
  }

  private final class Builder {
    private final List<Node> nodes = new ArrayList<>();

    /** Sections overlap where they read one tensor that is no joint. */
    private final Map<List<Object>, Integer> copies = new HashMap<>();

    /** For each tensor, the graph that all its layers come from, if there is one. */
    private final List<@Nullable Side> origins = new ArrayList<>();

    Builder() {
      nodes.add(first.node(0).under(second.node(0).ceiling()));
      origins.add(null);
    }

    void copy(Side side, int[] tensors, int[] renamed) {
      for (int t : tensors) {
        Node node = side.node(t).rewired(renamed);
        int[] inputs = node.layer().inputs();
        List<Object> key = List.of(side, t, Arrays.stream(inputs).boxed().toList());
        renamed[t] = copies.computeIfAbsent(key, unused -> nodes.size());
        if (renamed[t] == nodes.size()) {
          boolean own = Arrays.stream(inputs).allMatch(k -> k == 0 || side.equals(origins.get(k)));
          origins.add(own ? side : null);
          nodes.add(own ? node : withoutLimit(node));
        }
      }
    }

    /** Leaves out what no longer feeds the output. */
    Mixture finish(int output, Map<Integer, Integer> untouched) {
      BitSet live = new BitSet();
      live.set(0);
      live.set(output);
      for (int t = output; t > 0; t = live.previousSetBit(t - 1)) {
        Arrays.stream(nodes.get(t).layer().inputs()).forEach(live::set);
      }
      List<Node> kept = new ArrayList<>();
      int[] renamed = new int[nodes.size()];
      for (int t : live.stream().toArray()) {
        renamed[t] = kept.size();
        kept.add(nodes.get(t).rewired(renamed));
      }
      int last = renamed[output];
      boolean odds =
          kept.get(last).layer() instanceof Layer.Softmax all && all.starts().length == 2;
      Map<Integer, Integer> same = new HashMap<>(untouched.size());
      untouched.keySet().stream()
          .filter(live::get)
          .forEach(t -> same.put(renamed[t], untouched.get(t)));
      return new Mixture(
          new Graph(kept, last, odds ? kept.get(last).layer().inputs()[0] : last), same);
    }
  }
}
