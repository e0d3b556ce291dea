package org.hexagondiff.search.attack;

import java.math.BigDecimal;
import java.math.RoundingMode;
import org.hexagondiff.graph.Activation;
import org.hexagondiff.graph.Float16;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Node;

/**
 * Encloses the real values of a graph at one input. Only roundings that really happen are charged,
 * so an exact value stays exact, and a tie at a quantiser or between two classes can be decided.
 */
final class Replay {
  private static final double WEIGHT_ERROR = (Layer.WEIGHT_ROUNDINGS + 1) * 0x1p-53;
  private static final int FRACTION_BITS = 52;

  private Replay() {}

  /** An enclosure of every tensor. Whatever depends on an overflow is not finite. */
  static Enclosure[] run(Graph graph, Enclosure input) {
    Enclosure[] tensors = new Enclosure[graph.nodes().size()];
    tensors[0] = input;
    Terms terms = new Terms();
    for (int t = 1; t < tensors.length; t++) {
      Node node = graph.nodes().get(t);
      Layer layer = node.layer();
      int[] inputs = layer.inputs();
      Enclosure in = tensors[inputs[0]];
      Enclosure out = new Enclosure(layer.size());
      for (int j = 0; j < out.size(); j++) {
        if (layer instanceof Layer.Sum) {
          sum(in, tensors[inputs[1]], out, j);
        } else if (layer instanceof Layer.Nonlinear nonlinear) {
          activate(nonlinear.activation(), in, out, j);
        } else if (layer instanceof Layer.Quantize quantize) {
          quantize(quantize.steps()[j], in, out, j);
        } else if (layer instanceof Layer.Half) {
          halve(in, out, j);
        } else {
          terms.list(layer, j);
          affine(terms, node.recipe().isEmpty() ? 0 : WEIGHT_ERROR, in, out, j);
        }
        if (!Double.isFinite(out.lower(j)) || !Double.isFinite(out.upper(j))) {
          out.errors()[j] = Double.NaN;
        }
      }
      tensors[t] = out;
    }
    return tensors;
  }

  private static void affine(Terms terms, double weightError, Enclosure in, Enclosure out, int j) {
    double sum = terms.bias;
    double size = Math.abs(sum);
    double error = 0;
    for (int k = 0; k < terms.count; k++) {
      double weight = terms.weights[k];
      double value = in.values()[terms.columns[k]];
      double product = weight * value;
      error +=
          times(Math.abs(weight), in.errors()[terms.columns[k]])
              + productError(weight, value)
              + sumError(sum, product);
      size += times(Math.abs(weight), Math.abs(value));
      sum += product;
    }
    out.values()[j] = sum;
    out.errors()[j] = widen(error + times(weightError, size), terms.count + Layer.WEIGHT_ROUNDINGS);
  }

  private static void sum(Enclosure left, Enclosure right, Enclosure out, int j) {
    double a = left.values()[j];
    double b = right.values()[j];
    out.values()[j] = a + b;
    out.errors()[j] = widen(left.errors()[j] + right.errors()[j] + sumError(a, b), 2);
  }

  private static void activate(Activation activation, Enclosure in, Enclosure out, int j) {
    double x = in.values()[j];
    double error = in.errors()[j];
    if (error > 0) {
      error = times(activation.steepest(in.lower(j), in.upper(j)), error);
    }
    out.values()[j] = activation.value(x);
    out.errors()[j] = widen(error + activation.valueError(x), 2);
  }

  /** Rounding is monotonic, so the two ends decide how far it can move. */
  private static void halve(Enclosure in, Enclosure out, int j) {
    out.values()[j] = Float16.round(in.values()[j]);
    out.errors()[j] = Float16.round(in.upper(j)) - Float16.round(in.lower(j));
  }

  private static void quantize(double step, Enclosure in, Enclosure out, int j) {
    double level = level(in.values()[j], step);
    double doubt = level(in.upper(j), step) - level(in.lower(j), step);
    out.values()[j] = level * step;
    out.errors()[j] = widen(times(doubt, step) + productError(level, step), 2);
  }

  /** The integer nearest to the real {@code x / step}, or NaN if a double may not hold it. */
  private static double level(double x, double step) {
    double quotient = x / step;
    if (!(Math.abs(quotient) < 0x1p51)) {
      return Double.NaN;
    }
    double level = Math.rint(quotient);
    if (Math.abs(quotient - level) < 0.5) {
      return level;
    }
    // Division cannot carry a quotient past a tie, but it can round one onto it.
    return new BigDecimal(x).divide(new BigDecimal(step), 0, RoundingMode.HALF_EVEN).doubleValue();
  }

  /** Exactly how far the rounded {@code a + b} is off, by Knuth's two-sum. */
  private static double sumError(double a, double b) {
    double sum = a + b;
    double part = sum - a;
    return Math.abs((a - (sum - part)) + (b - part));
  }

  /** A limit on how far the rounded {@code a * b} is off: zero if the factors are short enough. */
  private static double productError(double a, double b) {
    if (a == 0 || b == 0) {
      return 0;
    }
    int spareA = spareBits(a);
    int spareB = spareBits(b);
    boolean fits =
        spareA + spareB > FRACTION_BITS || spareA == FRACTION_BITS || spareB == FRACTION_BITS;
    double product = a * b;
    return fits && Math.abs(product) > Double.MIN_NORMAL ? 0 : Math.ulp(product);
  }

  private static int spareBits(double x) {
    return Long.numberOfTrailingZeros(Double.doubleToRawLongBits(x) | 1L << FRACTION_BITS);
  }

  /** A product of sizes that never underflows. */
  private static double times(double a, double b) {
    double product = a * b;
    return a == 0 || b == 0 ? product : Math.max(product, Double.MIN_NORMAL);
  }

  /** Covers the rounding of an error that was itself summed from so many terms. */
  private static double widen(double error, int terms) {
    return times(error, 1 + (terms + 4.0) * 0x1p-51);
  }
}
