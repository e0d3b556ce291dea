package org.hexagondiff.lowering;

import java.util.Arrays;
import java.util.BitSet;
import org.hexagondiff.activation.Activations;
import org.hexagondiff.activation.elementary.Power;
import org.hexagondiff.graph.Activation;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;

/**
 * Powers of a computed tensor. The root of a sum of squares plus a constant, and its reciprocal,
 * become one activation that knows that the sum is never negative, however they are spelt.
 */
public final class Powers {
  private static final double LARGEST_EPSILON = 1e9;

  /** The most layers that are looked through between squares and their root. */
  private static final int MOST_LAYERS = 256;

  private Powers() {}

  public static Computed of(NodeBuilder node, Computed x, double exponent) {
    GraphBuilder graph = node.graph;
    if (exponent == 1) {
      return x;
    }
    if (exponent == 0) {
      return node.affine(x, Constant.scalar(0), Constant.scalar(1));
    }
    if (graph.isOutline() && exponent == -0.5) {
      return of(node, of(node, x, 0.5), -1);
    }
    if (Math.abs(exponent) == 0.5 && !graph.isOutline()) {
      double epsilon = shift(graph, x.tensor());
      int variance = epsilon > 0 ? graph.layer(x.tensor()).inputs()[0] : x.tensor();
      if (isSumOfSquares(graph, variance, new BitSet())) {
        Activation root =
            exponent > 0 ? Activations.deviation(epsilon) : Activations.inverseDeviation(epsilon);
        return node.activated(x.next(variance), root);
      }
    }
    int source = graph.source(x.tensor());
    if (exponent == -1
        && graph.layer(source) instanceof Layer.Nonlinear root
        && root.activation() instanceof Power power) {
      Activation inverse = power.inverseDeviation();
      int[] sources = node.budget.ints(x.size(), j -> graph.source(x.tensor(), j));
      if (inverse != null && Arrays.stream(sources).allMatch(j -> j >= 0)) {
        int inverted = graph.activate(node.name, root.input(), inverse);
        return x.next(graph.select(node.name, inverted, sources));
      }
    }
    return node.activated(x, Activations.power(exponent));
  }

  /** The positive constant that a layer adds to each neuron, if it does no more; otherwise 0. */
  private static double shift(GraphBuilder graph, int tensor) {
    if (!(graph.layer(tensor) instanceof Layer.Sparse layer)
        || !graph.isExact(tensor)
        || layer.columns().length != layer.size()
        || graph.size(layer.input()) != layer.size()) {
      return 0;
    }
    double shift = layer.bias()[0];
    for (int j = 0; j < layer.size(); j++) {
      if (layer.starts()[j] != j
          || layer.columns()[j] != j
          || layer.weights()[j] != 1
          || layer.bias()[j] != shift) {
        return 0;
      }
    }
    return shift > 0 && shift <= LARGEST_EPSILON ? shift : 0;
  }

  /**
   * Whether a tensor is made of squares by steps that keep a number from being negative.
   *
   * @param seen the tensors that need no second look
   */
  private static boolean isSumOfSquares(GraphBuilder graph, int tensor, BitSet seen) {
    if (seen.get(tensor)) {
      return true;
    }
    seen.set(tensor);
    Layer layer = graph.layer(tensor);
    if (layer instanceof Layer.Nonlinear last && last.activation().equals(Activations.SQUARE)) {
      return true;
    }
    if (layer instanceof Layer.Product dot
        && dot.left() == dot.right()
        && dot.rows() == 1
        && dot.columns() == 1) {
      return true;
    }
    boolean keepsSign =
        layer instanceof Layer.Sum
            || layer instanceof Layer.Half
            || (layer instanceof Layer.Quantize rounding && rounding.rule() == null)
            || layer instanceof Layer.Product
            || (layer instanceof Layer.Affine map && noneNegative(map.weights(), map.bias()));
    return keepsSign
        && seen.cardinality() <= MOST_LAYERS
        && Arrays.stream(layer.inputs()).allMatch(input -> isSumOfSquares(graph, input, seen));
  }

  private static boolean noneNegative(double[] weights, double[] bias) {
    return Arrays.stream(weights).allMatch(weight -> weight >= 0)
        && Arrays.stream(bias).allMatch(shift -> shift >= 0);
  }

  /** The tensor of whose squares this one holds sums with positive weights, or -1. */
  private static int squared(GraphBuilder graph, int tensor) {
    return graph.layer(tensor) instanceof Layer.Sparse sums
            && graph.layer(sums.input()) instanceof Layer.Nonlinear squares
            && squares.activation().equals(Activations.SQUARE)
            && Arrays.stream(sums.weights()).allMatch(weight -> weight > 0)
            && Arrays.stream(sums.bias()).allMatch(bias -> bias == 0)
        ? squares.input()
        : -1;
  }

  /**
   * A limit on {@code values[j] * scales[j / run]}. It is finite if each scale is the inverse
   * deviation of a sum that includes {@code w * values[j]^2}: then the product is within {@code 1 /
   * sqrt(w)}.
   */
  static double limit(GraphBuilder graph, int values, int scales, int run) {
    if (!(graph.layer(graph.source(scales)) instanceof Layer.Nonlinear root
        && root.activation() instanceof Power power
        && power.isInverseDeviation()
        && graph.layer(root.input()) instanceof Layer.Sparse sums)) {
      return Double.POSITIVE_INFINITY;
    }
    int squared = squared(graph, root.input());
    if (squared < 0 || graph.source(squared) != graph.source(values)) {
      return Double.POSITIVE_INFINITY;
    }
    int[] sumOf = graph.budget().ints(graph.size(graph.source(values)));
    Arrays.fill(sumOf, -1);
    for (int g = 0; g < sums.size(); g++) {
      for (int k = sums.starts()[g]; k < sums.starts()[g + 1]; k++) {
        int neuron = graph.source(squared, sums.columns()[k]);
        if (neuron >= 0) {
          sumOf[neuron] = g;
        }
      }
    }
    for (int j = 0; j < graph.size(values); j++) {
      int neuron = graph.source(values, j);
      int sum = graph.source(scales, j / run);
      if (neuron >= 0 && sum >= 0 && sumOf[neuron] != sum) {
        return Double.POSITIVE_INFINITY;
      }
    }
    // The margin covers the rounding of the weights, and of this formula.
    return (1 + 0x1p-36) / Math.sqrt(Arrays.stream(sums.weights()).min().orElse(0));
  }
}
