package org.hexagondiff.property;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.hexagondiff.activation.Activations;
import org.hexagondiff.graph.Activation;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.query.Violation;
import org.jspecify.annotations.Nullable;

/**
 * Where two networks' last layers keep their outputs whatever the input, as a tanh, a softmax or a
 * clip does. It only words a note, so nothing here is rounded outward.
 */
public final class OutputRanges {
  private static final Set<String> RISING =
      Set.of(
          Activations.TANH.name(),
          Activations.SIGMOID.name(),
          Activations.SOFTSIGN.name(),
          Activations.ERF.name(),
          Activations.ATAN.name(),
          Activations.EXP.name(),
          Activations.SOFTPLUS.name());

  /** The most layers that are looked through. */
  private static final int DEPTH = 32;

  /** It stands for infinity, which a weight of 0 or a curve could turn into NaN. */
  private static final double FAR = 1e30;

  private static final double NEARLY = 0.98;

  /** How far apart the ranges alone let the outputs be, in each metric. */
  private final double[] apart = new double[Violation.Metric.values().length];

  private double lowest = Double.POSITIVE_INFINITY;
  private double highest = Double.NEGATIVE_INFINITY;

  public OutputRanges(Graph first, Graph second) {
    double[][] x = ranges(first, first.output(), DEPTH, new HashMap<>());
    double[][] y = ranges(second, second.output(), DEPTH, new HashMap<>());
    if (x == null || y == null) {
      Arrays.fill(apart, Double.POSITIVE_INFINITY);
      return;
    }
    double most = 0;
    double sum = 0;
    double squares = 0;
    for (int j = 0; j < x[0].length; j++) {
      double width = Math.max(x[1][j] - y[0][j], y[1][j] - x[0][j]);
      most = Math.max(most, width);
      sum += width;
      squares += width * width;
      lowest = Math.min(lowest, Math.min(x[0][j], y[0][j]));
      highest = Math.max(highest, Math.max(x[1][j], y[1][j]));
    }
    apart[Violation.Metric.LINF.ordinal()] = most;
    apart[Violation.Metric.L1.ordinal()] = sum;
    apart[Violation.Metric.L2.ordinal()] = Math.sqrt(squares);
  }

  /** The note on a bound that says no more than the ranges do, unless it was all but reached. */
  public Optional<String> note(Violation.Metric metric, double bound, double found) {
    double trivial = NEARLY * apart[metric.ordinal()];
    if (!(trivial > 0 && trivial < Math.sqrt(FAR) && bound >= trivial)
        || Double.isInfinite(bound)
        || found >= trivial) {
      return Optional.empty();
    }
    return Optional.of(
        ("The bound is no better than the outputs' own ranges: whatever the input, they lie between ")
            + (text(lowest) + " and " + text(highest) + "."));
  }

  private static String text(double value) {
    return new BigDecimal(value, new MathContext(3)).stripTrailingZeros().toPlainString();
  }

  /** Each neuron's lowest and highest value, or null if nothing limits any. */
  private static double @Nullable [][] ranges(
      Graph graph, int tensor, int depth, Map<Integer, double @Nullable [][]> known) {
    if (!known.containsKey(tensor)) {
      known.put(tensor, depth == 0 ? null : through(graph, graph.layer(tensor), depth - 1, known));
    }
    return known.get(tensor);
  }

  private static double @Nullable [][] through(
      Graph graph, Layer layer, int depth, Map<Integer, double @Nullable [][]> known) {
    if (layer instanceof Layer.Softmax) {
      return filled(layer.size(), 0, 1);
    } else if (layer instanceof Layer.Nonlinear function && rises(function.activation())) {
      double[][] in = ranges(graph, function.input(), depth, known);
      double[][] out = filled(layer.size(), -FAR, FAR);
      for (int side = 0; side < 2; side++) {
        for (int j = 0; j < layer.size(); j++) {
          out[side][j] =
              Math.min(FAR, function.activation().value((in == null ? out : in)[side][j]));
        }
      }
      return out;
    } else if (layer instanceof Layer.Quantize || layer instanceof Layer.Half) {
      return ranges(graph, layer.inputs()[0], depth, known);
    } else if (layer instanceof Layer.Sum sum) {
      double[][] left = ranges(graph, sum.left(), depth, known);
      double[][] right = left == null ? null : ranges(graph, sum.right(), depth, known);
      if (left == null || right == null) {
        return null;
      }
      double[][] out = new double[2][layer.size()];
      for (int j = 0; j < layer.size(); j++) {
        out[0][j] = left[0][j] + right[0][j];
        out[1][j] = left[1][j] + right[1][j];
      }
      return out;
    } else if (layer instanceof Layer.Sparse rows) {
      double[][] in = ranges(graph, rows.input(), depth, known);
      return in == null ? null : mapped(rows, in);
    }
    return null;
  }

  private static boolean rises(Activation activation) {
    return activation instanceof Rectifier rectifier
        ? rectifier.leak() >= 0
        : RISING.contains(activation.name());
  }

  private static double[][] mapped(Layer.Sparse rows, double[][] in) {
    double[][] out = {rows.bias().clone(), rows.bias().clone()};
    for (int j = 0; j < rows.size(); j++) {
      for (int k = rows.starts()[j]; k < rows.starts()[j + 1]; k++) {
        double weight = rows.weights()[k];
        out[0][j] += weight * in[weight < 0 ? 1 : 0][rows.columns()[k]];
        out[1][j] += weight * in[weight < 0 ? 0 : 1][rows.columns()[k]];
      }
    }
    return out;
  }

  private static double[][] filled(int size, double low, double high) {
    double[][] ranges = new double[2][size];
    Arrays.fill(ranges[0], low);
    Arrays.fill(ranges[1], high);
    return ranges;
  }
}
