package org.hexagondiff.graph;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Follows the huge constants with which models mask neurons before a maximum or a softmax. Such a
 * constant may be infinite, as long as the neuron is dropped before the graph is built.
 */
final class Masks {
  /** Adding a constant beyond this and taking it off again costs a value most of its digits. */
  static final double MODERATE = 0x1p20;

  /** From here down a constant stands for minus infinity. The lowest float32 is -3.4e38. */
  static final double BOTTOM = -1e38f;

  /** Values up to this size vanish when float32 adds them to a mask, and cannot outweigh one. */
  private static final double SWALLOWED = 0x1p100;

  /** The most layers that are looked through between a mask and its use. */
  private static final int DEPTH = 12;

  private final GraphBuilder graph;
  private final Map<Integer, double[]> levels = new HashMap<>();

  Masks(GraphBuilder graph) {
    this.graph = graph;
  }

  /** For each neuron, about the huge constant that it includes, or 0. Null if none has one. */
  double @Nullable [] levels(int tensor) {
    return levels.get(tensor);
  }

  /** Notes a new layer. Only those that add, move or round values pass a mask on. */
  void follow(int tensor, Layer layer) {
    double[] found = null;
    if (layer instanceof Layer.Sparse sparse) {
      found = through(sparse);
    } else if (layer instanceof Layer.Sum sum) {
      found = added(levels(sum.left()), levels(sum.right()));
    } else if (layer instanceof Layer.Half half) {
      found = levels(half.input());
    }
    if (found != null) {
      levels.put(tensor, found);
    }
  }

  private double @Nullable [] through(Layer.Sparse layer) {
    double[] before = levels(layer.input());
    double[] found = null;
    for (int j = 0; j < layer.size(); j++) {
      double level = layer.bias()[j];
      for (int k = layer.starts()[j]; before != null && k < layer.starts()[j + 1]; k++) {
        level += layer.weights()[k] * before[layer.columns()[k]];
      }
      if (!(Math.abs(level) <= MODERATE)) {
        found = found == null ? graph.budget().doubles(layer.size()) : found;
        found[j] = level;
      }
    }
    return found;
  }

  private double @Nullable [] added(double @Nullable [] left, double @Nullable [] right) {
    if (left == null || right == null) {
      return left == null ? right : left;
    }
    double[] sums = graph.budget().doubles(left.length);
    for (int j = 0; j < sums.length; j++) {
      sums[j] = left[j] + right[j];
    }
    return sums;
  }

  /** A tensor with the same values, but for the neurons at the {@link #BOTTOM}: those are junk. */
  int cleared(int tensor) {
    double[] found = levels(tensor);
    if (found == null || Arrays.stream(found).noneMatch(level -> level <= BOTTOM)) {
      return tensor;
    }
    if (Arrays.stream(found).anyMatch(level -> level <= BOTTOM && Double.isFinite(level))) {
      imposeCeilings(tensor, found);
    }
    int[] live = graph.budget().ints(found.length, j -> found[j] <= BOTTOM ? -1 : j);
    return picked(tensor, live, 0);
  }

  /**
   * Makes it a condition of the graph that each neuron is within {@link #SWALLOWED} of its level.
   * The ceilings go on the nearest tensors that stay in the graph whichever neurons are picked.
   */
  void imposeCeilings(int tensor, double[] found) {
    TreeMap<Integer, Double> gains = new TreeMap<>(Map.of(tensor, 1.0));
    List<Integer> sources = new ArrayList<>();
    Derivation masks = new Derivation("masks").with(found);
    double total = 0;
    while (!gains.isEmpty()) {
      Map.Entry<Integer, Double> last = gains.pollLastEntry();
      int at = last.getKey();
      double gain = last.getValue();
      Node node = graph.node(at);
      total += gain;
      masks.with(node.derivation()).with(at).with(node.layer().reads());
      if (node.layer() instanceof Layer.Sparse sparse) {
        masks
            .with(sparse.starts())
            .with(sparse.columns())
            .with(sparse.weights())
            .with(sparse.bias());
        if (sparse.columns().length > 0) {
          gains.merge(sparse.input(), gain * widestRow(sparse), Double::sum);
        }
      } else if (levels(at) != null) {
        for (int input : node.layer().reads()) {
          gains.merge(input, 2 * gain, Double::sum);
        }
      } else {
        sources.add(at);
      }
    }
    // Levels leave out moderate constants, for which the same room must do.
    Ceiling ceiling = new Ceiling(SWALLOWED / total, masks.finish());
    if (!(ceiling.size() >= 2 * MODERATE)
        || Arrays.stream(found)
            .anyMatch(level -> level > BOTTOM && level < BOTTOM + 4 * SWALLOWED)) {
      throw new Refusal("the values beside a mask of -1e38 or less may be as large as the mask");
    }
    sources.forEach(source -> graph.impose(source, ceiling));
  }

  private static double widestRow(Layer.Sparse layer) {
    double widest = 0;
    for (int j = 0; j < layer.size(); j++) {
      double sum = 0;
      for (int k = layer.starts()[j]; k < layer.starts()[j + 1]; k++) {
        sum += Math.abs(layer.weights()[k]);
      }
      widest = Math.max(widest, sum);
    }
    return widest;
  }

  /** Picks neurons, or zero for -1, without reading the layers that hold only the others' masks. */
  private int picked(int tensor, int[] sources, int depth) {
    Node node = graph.node(tensor);
    if (levels(tensor) != null && depth < DEPTH) {
      if (node.layer() instanceof Layer.Sum sum) {
        int left = picked(sum.left(), sources, depth + 1);
        return graph.sum(node.name(), left, picked(sum.right(), sources, depth + 1));
      }
      if (node.layer() instanceof Layer.Half half) {
        int input = picked(half.input(), sources, depth + 1);
        return graph.add(node.name(), new Layer.Half(input, sources.length, half.doubt()));
      }
      if (node.layer() instanceof Layer.Sparse sparse) {
        return rowsOf(node, sparse, sources, depth);
      }
    }
    return graph.select(node.name(), tensor, sources);
  }

  private int rowsOf(Node node, Layer.Sparse layer, int[] sources, int depth) {
    int[] read = graph.budget().ints(graph.size(layer.input()));
    Arrays.fill(read, -1);
    SparseRows rows = new SparseRows(graph.budget(), sources.length, layer.columns().length);
    for (int j : sources) {
      for (int k = j < 0 ? 0 : layer.starts()[j]; j >= 0 && k < layer.starts()[j + 1]; k++) {
        rows.term(layer.columns()[k], layer.weights()[k]);
        read[layer.columns()[k]] = layer.columns()[k];
      }
      rows.endRow(j < 0 ? 0 : layer.bias()[j]);
    }
    int input =
        levels(layer.input()) == null ? layer.input() : picked(layer.input(), read, depth + 1);
    String derivation =
        node.derivation().isEmpty()
            ? ""
            : new Derivation("unmasked").with(node.derivation()).with(sources).finish();
    return graph.addAs(node, rows.over(input), derivation);
  }
}
