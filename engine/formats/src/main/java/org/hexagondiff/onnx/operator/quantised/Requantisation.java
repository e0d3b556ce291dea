package org.hexagondiff.onnx.operator.quantised;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.hexagondiff.graph.Activation;
import org.hexagondiff.graph.Derivation;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.graph.RoundingRule;
import org.hexagondiff.graph.RoundingRule.OfCodes.Kernel;
import org.hexagondiff.graph.RoundingRule.Operand;
import org.hexagondiff.graph.Window;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Grid;
import org.hexagondiff.tensor.Indexing;
import org.hexagondiff.tensor.Shapes;
import org.jspecify.annotations.Nullable;

/**
 * How onnxruntime's kernels for x86 reach the codes of one node's output, rounding by rounding.
 * Each float here is a float32 there.
 */
final class Requantisation {
  /** Eight roundings to float32, relative to the largest value among them. */
  private static final double ROUNDINGS = 0x1p-21;

  /** No level is further from a clipped value. It covers a kernel that wraps around. */
  private static final int CODES = 256;

  /** Below this, what underflows in a kernel could amount to a part of a step. */
  static final double LEAST_SCALE = 0x1p-80;

  private final NodeCall call;
  private final ElementType type;
  private final float scale;
  private final int zero;
  private final Derivation identity;

  Requantisation(NodeCall call, String kernel, Grid output) {
    this.call = call;
    type = output.codes();
    scale = (float) output.steps().at(0);
    zero = (int) output.zeros().at(0);
    if (type.bits() != Byte.SIZE || !(scale >= LEAST_SCALE)) {
      throw new Refusal("onnxruntime's kernel is known only for 8 bits and a positive scale");
    }
    identity = new Derivation(kernel).with(type.toString()).with(scale, zero);
  }

  private RoundingRule rule(double excess, @Nullable Kernel kernel, List<Operand> operands) {
    double limited = excess < CODES ? excess : CODES;
    return new RoundingRule.OfCodes(identity.finish(), operands, (j, l, u) -> limited, kernel);
  }

  private Operand operand(Bytes x) {
    x.describe(identity);
    return new Operand(call.real(x.real()).tensor(), nonZero(x.scale()));
  }

  private static double nonZero(double unit) {
    if (unit == 0) {
      throw new Refusal("onnxruntime's kernel is not followed for a scale of zero");
    }
    return unit;
  }

  /**
   * A product's int32 sums, each times one float32.
   *
   * @param run how many neighbours share a channel, and so one of the weights' scales
   * @param wraps whether a sum may overflow
   */
  RoundingRule ofSums(
      Computed sums, float alpha, float input, Constant scales, int run, boolean wraps) {
    int channels = scales.size();
    float[] factors = new float[channels];
    for (int c = 0; c < channels; c++) {
      factors[c] = alpha * input * (float) scales.at(c) / scale;
      wraps |= !Float.isFinite(factors[c]) || Math.abs(alpha * input) < LEAST_SCALE;
    }
    double[] units =
        call.budget.doubles(
            channels == 1 ? 1 : sums.size(),
            j -> nonZero((double) alpha * input * scales.at(j / run % channels)));
    identity.with(alpha, input, run).with(scales.values());
    Kernel kernel =
        (in, out) -> {
          for (int j = 0, c = 0; j < out.length; c = c + 1 < channels ? c + 1 : 0) {
            for (int end = j + run; j < end; j++) {
              out[j] = (long) Math.rint((float) (int) in[0][j] * factors[c]);
            }
          }
        };
    return rule(
        wraps ? CODES : CODES * ROUNDINGS, kernel, List.of(new Operand(sums.tensor(), units)));
  }

  /** A function of two levels, one from each input. */
  private interface Pairing {
    long level(int a, int b);
  }

  /** QLinearAdd, which exchanges its inputs where the first is constant along a run. */
  RoundingRule ofAdd(Bytes a, Bytes b, int[] shape) {
    int axis = shape.length - 1;
    while (axis > 0 && shape[axis] == 1) {
      axis--;
    }
    boolean firstStays = axis < 0 || Shapes.raised(a.codes().shape(), shape.length)[axis] == 1;
    Pairing general = adding(a, b);
    Pairing byFirst = adding(b, a);
    Pairing swapped = (x, y) -> byFirst.level(y, x);
    Pairing used = firstStays ? swapped : general;
    // A session may put an image's channels last, and then runs along another axis.
    int smaller = Math.min(a.codes().size(), b.codes().size());
    boolean known =
        shape.length != 4
            || smaller == 1
            || smaller == Shapes.size(shape)
            || agree(a, b, general, swapped);
    double largest = CODES * (1 + 2.0 * (Math.abs(a.scale()) + Math.abs(b.scale())) / scale);
    return paired(a, b, shape, 2 * largest * ROUNDINGS, known ? used : null);
  }

  private Pairing adding(Bytes a, Bytes b) {
    float first = a.scale() / scale;
    float second = b.scale() / scale;
    int firstZero = a.zero();
    int secondZero = b.zero();
    float fixed = zero - Math.fma(first, firstZero, second * secondZero);
    return (x, y) -> {
      float rest = Math.fma(y + secondZero, second, fixed);
      return (long) Math.rint(Math.fma(x + firstZero, first, rest)) - zero;
    };
  }

  private boolean agree(Bytes a, Bytes b, Pairing one, Pairing other) {
    for (int x = (int) type.least; x <= type.greatest; x++) {
      for (int y = (int) type.least; y <= type.greatest; y++) {
        if (one.level(x - a.zero(), y - b.zero()) != other.level(x - a.zero(), y - b.zero())) {
          return false;
        }
      }
    }
    return true;
  }

  RoundingRule ofMul(Bytes a, Bytes b, int[] shape) {
    float ratio = a.scale() * b.scale() / scale;
    if (!(Math.abs(ratio) < 0x1p14)) {
      throw new Refusal("its scales overflow onnxruntime's kernel");
    }
    Pairing product = (x, y) -> (long) Math.rint((float) (x * y) * ratio + zero) - zero;
    return paired(a, b, shape, 2 * CODES * ROUNDINGS, product);
  }

  private RoundingRule paired(
      Bytes a, Bytes b, int[] shape, double excess, @Nullable Pairing pairing) {
    List<Operand> operands = new ArrayList<>();
    long[] first = stored(a, operands);
    long[] second = stored(b, operands);
    int[] left = Indexing.broadcast(call.budget, a.codes().shape(), shape);
    int[] right = Indexing.broadcast(call.budget, b.codes().shape(), shape);
    Kernel kernel =
        pairing == null
            ? null
            : (in, out) -> {
              long[] x = first == null ? in[0] : first;
              long[] y = second == null ? in[in.length - 1] : second;
              for (int j = 0; j < out.length; j++) {
                out[j] = pairing.level((int) x[left[j]], (int) y[right[j]]);
              }
            };
    return rule(excess, kernel, operands);
  }

  /** A constant's levels. An input that is computed has none, and becomes an operand. */
  private long @Nullable [] stored(Bytes x, List<Operand> operands) {
    if (!(x.codes() instanceof Constant codes)) {
      operands.add(operand(x));
      return null;
    }
    x.describe(identity);
    long[] levels = new long[codes.size()];
    Arrays.setAll(levels, j -> (long) codes.at(j) - x.zero());
    return levels;
  }

  /** The mean of each run of so many neurons, from their integer sum. */
  RoundingRule ofMean(Bytes x, int run) {
    float factor = x.scale() / (scale * run);
    identity.with(run);
    Kernel kernel =
        (in, out) -> {
          for (int j = 0; j < out.length; j++) {
            long sum = 0;
            for (int k = j * run; k < (j + 1) * run; k++) {
              sum += in[0][k];
            }
            out[j] = (long) Math.rint((float) sum * factor);
          }
        };
    return rule(CODES * ROUNDINGS, kernel, List.of(operand(x)));
  }

  /** A pool that adds floats, row by row, and the zero point before it rounds. */
  RoundingRule ofPool(Bytes x, Window window, boolean countsPadding) {
    int positions = window.outputPositions();
    int taps = window.taps();
    int[] sources =
        call.budget.ints(positions * (long) taps, k -> window.source(k / taps, k % taps));
    identity.with(sources).with(taps, countsPadding ? 1 : 0);
    float step = x.scale();
    Kernel kernel =
        (in, out) -> {
          for (int j = 0; j < out.length; j++) {
            int plane = j / positions * window.inputPositions();
            float sum = 0;
            int count = 0;
            for (int k = j % positions * taps, end = k + taps; k < end; k++) {
              sum += sources[k] < 0 ? 0 : step * (float) in[0][plane + sources[k]];
              count += sources[k] >= 0 || countsPadding ? 1 : 0;
            }
            out[j] = (long) Math.rint(sum / count / scale + zero) - zero;
          }
        };
    double largest = CODES * (2 + (taps + 1.0) * Math.abs(step) / scale);
    return rule(largest * ROUNDINGS, kernel, List.of(operand(x)));
  }

  /** A function of a float32, as a runtime computes it. */
  interface Function {
    float at(float x);
  }

  /** A table of the 256 codes, for a kernel that approximates an activation. */
  RoundingRule ofTable(Bytes x, Activation real, Function computed) {
    int least = (int) type.least - x.zero();
    long[] table = new long[CODES];
    double excess = 0;
    for (int k = 0; k < CODES; k++) {
      float quotient = computed.at(x.scale() * (least + k)) / scale;
      table[k] = (long) Math.rint(clipped(quotient));
      double ideal = clipped(real.value((double) x.scale() * (least + k)) / scale);
      excess = Math.max(excess, Math.abs((double) table[k] - ideal) - 0.5);
      identity.with((double) table[k]);
    }
    Kernel kernel =
        (in, out) -> {
          for (int j = 0; j < out.length; j++) {
            out[j] = table[(int) Math.max(0, Math.min(CODES - 1, in[0][j] - least))];
          }
        };
    return rule(excess + ROUNDINGS, kernel, List.of(operand(x)));
  }

  private double clipped(double level) {
    return Math.max(type.least - zero, Math.min(type.greatest - zero, level));
  }

  /** onnxruntime's sigmoid, which is a quotient of two polynomials. */
  static float logistic(float input) {
    float x = Math.max(-18, Math.min(18, input));
    float square = x * x;
    float above = Math.fma(square, 4.37031012579801e-11f, 1.15627324459942e-07f);
    for (float next :
        new float[] {6.08574864600143e-05f, 8.51377133304701e-03f, 2.48287947061529e-01f}) {
      above = Math.fma(above, square, next);
    }
    float below = Math.fma(square, 6.10247389755681e-13f, 5.76102136993427e-09f);
    for (float next :
        new float[] {
          6.29106785017040e-06f, 1.70198817374094e-03f, 1.16817656904453e-01f, 9.93151921023180e-01f
        }) {
      below = Math.fma(below, square, next);
    }
    return Math.max(0, above * x / below + 0.5f);
  }

  /**
   * QLinearSoftmax over rows of this length and stride. It multiplies by the whole part of the
   * scale's reciprocal, and an int8 past the last code wraps around.
   */
  RoundingRule ofSoftmax(Bytes x, int length, int stride) {
    double step = x.scale();
    double shift = Math.max(0, StrictMath.log(Float.MAX_VALUE / length) - 5) / step;
    float[] table = new float[CODES];
    for (int below = 0; below < CODES; below++) {
      table[below] = (float) StrictMath.exp((shift - below) * step);
    }
    float factor = (float) Math.floor(1 / scale);
    if (!(step > 0 && Float.isFinite(table[0] * factor))) {
      throw new Refusal("its scales overflow onnxruntime's kernel");
    }
    boolean signed = type == ElementType.INT8;
    Kernel kernel =
        (in, out) -> {
          for (int row = 0; row < out.length / length; row++) {
            int first = row / stride * stride * length + row % stride;
            int end = first + length * stride;
            long top = Long.MIN_VALUE;
            for (int j = first; j < end; j += stride) {
              top = Math.max(top, in[0][j]);
            }
            float sum = 0;
            for (int j = first; j < end; j += stride) {
              sum += table[(int) Math.min(CODES - 1, top - in[0][j])];
            }
            for (int j = first; j < end; j += stride) {
              float share = table[(int) Math.min(CODES - 1, top - in[0][j])] * factor / sum;
              long code = Math.min(CODES - 1, (long) Math.rint(share) + zero);
              out[j] = (signed ? (byte) code : code) - zero;
            }
          }
        };
    double noise = (length + 1) * ROUNDINGS * factor;
    double slope = Math.abs(1.0 / scale - factor) + noise;
    double last = type.greatest - zero;
    double wrapsFrom =
        signed && factor + noise >= last + 0.5
            ? Math.min(last * scale, (last + 0.5) / (factor + noise)) * (1 - ROUNDINGS)
            : Double.POSITIVE_INFINITY;
    identity.with(length, stride);
    List<Operand> operands = List.of(operand(x));
    return new RoundingRule.OfCodes(
        identity.finish(),
        operands,
        (j, lower, upper) ->
            upper < wrapsFrom ? Math.max(0, Math.min(1, upper)) * slope + ROUNDINGS : CODES,
        kernel);
  }
}
