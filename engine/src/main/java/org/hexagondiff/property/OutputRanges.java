package org.hexagondiff.property;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import org.hexagondiff.activation.Activations;
import org.hexagondiff.graph.Activation;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Node;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.query.Movement;
import org.hexagondiff.query.Violation;
import org.hexagondiff.search.Outcome;
import org.hexagondiff.search.property.Span;

/**
 * Where two networks' last layers keep their outputs whatever the input, as a tanh, a softmax or a
 * clip does. Proofs rest on it.
 */
public final class OutputRanges {
  private static final Set<Activation> RISING =
      Set.of(
          Activations.TANH,
          Activations.SIGMOID,
          Activations.SOFTSIGN,
          Activations.ERF,
          Activations.ATAN,
          Activations.EXP,
          Activations.SOFTPLUS);

  /** The most layers that are looked through. */
  private static final int DEPTH = 32;

  private static final double INFINITY = Double.POSITIVE_INFINITY;

  /** A limit beyond this stands for none. */
  private static final double FAR = 1e30;

  private static final double NEARLY = 0.98;

  private final Span first;
  private final Span second;

  /** Whether both networks have outputs at every input. A NaN lies in no range. */
  private final boolean defined;

  public OutputRanges(Graph x, Graph y) {
    first = ranges(x, x.output(), DEPTH, new HashMap<>());
    second = ranges(y, y.output(), DEPTH, new HashMap<>());
    defined = isDefined(x) && isDefined(y);
  }

  /**
   * The outcome of a search in real arithmetic that was cut short, with no bound above what the
   * ranges allow. Those hold however little the search has done.
   */
  public Outcome confine(Outcome outcome, Violation.Distance distance, double gap) {
    double bound = first.distance(second, distance.metric(), distance.rtol());
    if (!defined || !(bound < INFINITY)) {
      return outcome;
    }
    double[] outputs = new double[first.size()];
    Arrays.setAll(outputs, j -> first.apart(second, j, distance.rtol()));
    return outcome.within(bound, outputs, bound <= outcome.findings().accepted(distance, gap));
  }

  /** The note on a bound that says no more than the ranges do, unless it was all but reached. */
  public Optional<String> note(Violation.Distance distance, double bound, double found) {
    double trivial = NEARLY * first.distance(second, distance.metric(), distance.rtol());
    if (!(trivial > 0 && bound >= trivial) || Double.isInfinite(bound) || found >= trivial) {
      return Optional.empty();
    }
    double lowest = INFINITY;
    double highest = -INFINITY;
    for (int j = 0; j < first.size(); j++) {
      lowest = Math.min(lowest, Math.min(first.lower()[j], second.lower()[j]));
      highest = Math.max(highest, Math.max(first.upper()[j], second.upper()[j]));
    }
    return Optional.of(
        ("The bound is no better than the outputs' own ranges: whatever the input, they lie between ")
            + (text(lowest) + " and " + text(highest) + "."));
  }

  /** Three digits, and none that only outward rounding has made. */
  private static String text(double value) {
    return new BigDecimal(value, new MathContext(3))
        .setScale(9, RoundingMode.HALF_EVEN)
        .stripTrailingZeros()
        .toPlainString();
  }

  private static boolean isDefined(Graph graph) {
    for (Node node : graph.nodes()) {
      if (node.ceiling().isSet()
          || node.layer() instanceof Layer.Half
          || (node.layer() instanceof Layer.Nonlinear function
              && !function.activation().admits(-Double.MAX_VALUE, Double.MAX_VALUE))) {
        return false;
      }
    }
    return true;
  }

  private static Span ranges(Graph graph, int tensor, int depth, Map<Integer, Span> known) {
    Span span = known.get(tensor);
    if (span == null) {
      span = Span.unbounded(graph.layer(tensor).size());
      if (depth > 0) {
        narrow(graph.layer(tensor), input -> ranges(graph, input, depth - 1, known), span);
      }
      known.put(tensor, span);
    }
    return span;
  }

  private static void narrow(Layer layer, IntFunction<Span> ranges, Span out) {
    if (layer instanceof Layer.Softmax) {
      Arrays.fill(out.lower(), 0);
      Arrays.fill(out.upper(), 1);
    } else if (layer instanceof Layer.Nonlinear function && rises(function.activation())) {
      Span in = ranges.apply(function.input());
      for (int j = 0; j < out.size(); j++) {
        Activation rising = function.activation();
        set(out, j, value(rising, in.lower()[j], -1), value(rising, in.upper()[j], 1));
      }
    } else if (layer instanceof Layer.Quantize quantiser) {
      rounded(quantiser, ranges.apply(quantiser.input()), out);
    } else if (layer instanceof Layer.Half half) {
      // This only words a note, since a network with float16 tensors may overflow.
      Span in = ranges.apply(half.input());
      for (int j = 0; j < out.size(); j++) {
        set(out, j, in.lower()[j], in.upper()[j]);
      }
    } else if (layer instanceof Layer.Sum sum) {
      Span left = ranges.apply(sum.left());
      Span right = ranges.apply(sum.right());
      for (int j = 0; j < out.size(); j++) {
        double lower = -Movement.sumUp(-left.lower()[j], -right.lower()[j]);
        set(out, j, lower, Movement.sumUp(left.upper()[j], right.upper()[j]));
      }
    } else if (layer instanceof Layer.Sparse rows) {
      Span in = ranges.apply(rows.input());
      for (int j = 0; j < out.size(); j++) {
        set(out, j, row(rows, j, in, -1), row(rows, j, in, 1));
      }
    }
  }

  /** A NaN leaves its side open. */
  private static void set(Span span, int j, double lower, double upper) {
    span.lower()[j] = Math.abs(lower) < FAR ? lower : -INFINITY;
    span.upper()[j] = Math.abs(upper) < FAR ? upper : INFINITY;
  }

  private static boolean rises(Activation activation) {
    return activation instanceof Rectifier rectifier
        ? rectifier.leak() >= 0
        : RISING.contains(activation);
  }

  /** A limit on a function's value, from above if the side is 1 and from below if it is -1. */
  private static double value(Activation function, double x, int side) {
    double at = Math.max(-Double.MAX_VALUE, Math.min(Double.MAX_VALUE, x));
    return side * Movement.sumUp(side * function.value(at), function.valueError(at));
  }

  private static void rounded(Layer.Quantize layer, Span in, Span out) {
    for (int j = 0; j < out.size(); j++) {
      double step = layer.steps()[j];
      double reach = layer.reach(j, in.lower()[j], in.upper()[j]);
      double least = Math.ceil(Math.nextDown(Math.nextDown(in.lower()[j] / step) - reach));
      double most = Math.floor(Math.nextUp(Math.nextUp(in.upper()[j] / step) + reach));
      set(out, j, Math.nextDown(least * step), Math.nextUp(most * step));
    }
  }

  /** The same for a row's sum, which covers its own roundings and those of its weights. */
  private static double row(Layer.Sparse rows, int j, Span in, int side) {
    double sum = rows.bias()[j];
    double size = Math.abs(sum);
    for (int k = rows.starts()[j]; k < rows.starts()[j + 1]; k++) {
      double weight = rows.weights()[k];
      double[] ends = side * weight < 0 ? in.lower() : in.upper();
      double term = weight == 0 ? 0 : weight * ends[rows.columns()[k]];
      sum += term;
      size += Math.abs(term);
    }
    int roundings = rows.starts()[j + 1] - rows.starts()[j] + Layer.WEIGHT_ROUNDINGS;
    return sum + side * (roundings * 0x1p-52 * size + Double.MIN_NORMAL);
  }
}
