package org.hexagondiff.lowering.litert;

import java.util.function.DoubleUnaryOperator;
import java.util.function.IntToDoubleFunction;
import org.hexagondiff.graph.Backend;
import org.hexagondiff.graph.Derivation;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.graph.RoundingRule.OfCodes.Kernel;
import org.hexagondiff.lowering.litert.IntegerNode.Counted;
import org.hexagondiff.lowering.litert.Rescaling.Twice;
import org.hexagondiff.tensor.Value;

/**
 * The softmax along the last axis of a quantised tensor. Every kernel looks up an exponential for
 * each code's distance from the largest, and divides by their sum.
 */
public final class IntegerSoftmax {
  /** The sum of the 8-bit reference kernel has 12 integer bits. */
  private static final int LONGEST_ROW = 4095;

  private final IntegerNode at;
  private final Coded x;
  private final float beta;
  private final int length;

  /** One row's levels, from its distances to its largest. They share an array. */
  private interface Row {
    void finish(long[] levels, int from, int to);
  }

  public IntegerSoftmax(IntegerNode at, Coded x, float beta) {
    this.at = at;
    this.x = x;
    this.beta = beta;
    length = x.numbers().shape()[x.numbers().rank() - 1];
  }

  /** Takes the real softmax. */
  public Value of(Value real) {
    at.requireType(x);
    Codes out = at.out();
    if (out.scale() != (out.isWide() ? 0x1p-15f : 0x1p-8f)
        || (!out.isWide() && out.leastLevel() != 0)) {
      throw new Refusal("its output has another scale or zero point than its kernels assume");
    }
    if (length > LONGEST_ROW) {
      throw new Refusal("a quantised softmax of more than " + LONGEST_ROW + " values may overflow");
    }
    Rule rule =
        at.choose(
            backend ->
                out.isWide()
                    ? wide(backend == Backend.MICRO)
                    : backend == Backend.XNNPACK ? inFloat() : fixed());
    return at.apply(rule, real, new Counted(x));
  }

  private Rule fixed() {
    double factor = (double) beta * x.scale() * 0x1p26;
    if (!(factor > 1)) {
      throw new Refusal("its input's scale is out of its kernel's range");
    }
    Twice rescaling = Twice.near(factor);
    long radius = (31L << 26) >> rescaling.shift();
    double[] exps =
        at.node()
            .budget
            .doubles(
                256,
                d ->
                    d > radius
                        ? 0
                        : 0x1p-31 * (double) FixedPoint.INT.exp(rescaling.of((long) -d), 5));
    // Each term of the sum is rounded to 19 bits, and the reciprocal is within 2^-24 of itself.
    return rule(
        "fixed",
        exps,
        0x1p-20 * length + 0x1p-23,
        (levels, from, to) -> {
          long sum = 0;
          for (int j = from; j < to; j++) {
            levels[j] = (long) (0x1p31 * exps[(int) levels[j]]);
            sum += FixedPoint.shiftedAway(levels[j], 12);
          }
          int headroom = Integer.numberOfLeadingZeros((int) sum);
          long reciprocal = FixedPoint.INT.reciprocal((sum << headroom) - (1L << 31));
          for (int j = from; j < to; j++) {
            levels[j] =
                FixedPoint.shiftedAway(FixedPoint.INT.times(reciprocal, levels[j]), 35 - headroom);
          }
        });
  }

  /** LiteRT's optimised kernel. The C library's expf is taken to round correctly. */
  private Rule inFloat() {
    float rate = -x.scale() * beta;
    double[] exps = at.node().budget.doubles(256, d -> (float) Math.exp(rate * d));
    float half = at.out().zero() == 0 ? 0.5f : 0;
    // Each sum, the reciprocal and the product round once, and expf may be a float off.
    return rule(
        "float" + half,
        exps,
        0x1p-22 * (length + 4),
        (levels, from, to) -> {
          float sum = 0;
          for (int j = from; j < to; j++) {
            sum += (float) exps[(int) levels[j]];
          }
          float inverse = 1 / (sum * 0x1p-8f);
          for (int j = from; j < to; j++) {
            float steps = (float) exps[(int) levels[j]] * inverse;
            levels[j] = half > 0 ? (long) (steps + half) : Math.round(steps);
          }
        });
  }

  /** For 16 bits, with interpolated tables of the exponential from -10 and of the reciprocal. */
  private Rule wide(boolean micro) {
    double rate = micro ? (double) x.scale() * beta : x.scale() * beta;
    // Micro works out its knots in float32, where a compiler may fuse steps and move a knot by 2.
    double doubt = micro ? 0x1p-14 : 0;
    Twice rescaling = Twice.near(rate / (10.0 / 65535)).taking(0x1p16);
    int[] expKnots = knots(-10, 10, Math::exp);
    int[] reciprocals = knots(0, 1, value -> 1 / (1 + value));
    double[] exps =
        at.node()
            .budget
            .doubles(
                1 << 16,
                d ->
                    0x1p-15
                        * (double)
                            interpolated(expKnots, rescaling.of((long) -d) + Short.MAX_VALUE));
    double error = 0;
    for (long sum = 1 << 16; sum <= 1 << 17; sum++) {
      error =
          Math.max(
              error,
              Math.abs(0x1p-31 * (double) (sum * interpolated(reciprocals, sum - 0x18000)) - 1));
    }
    // The sum is rounded to 17 bits before its reciprocal is looked up.
    Rule rule =
        rule(
            "wide",
            exps,
            error + 0x1p-16 + (length + 3) * doubt,
            (levels, from, to) -> {
              long sum = 0;
              for (int j = from; j < to; j++) {
                levels[j] = (long) (0x1p15 * exps[(int) levels[j]]);
                sum += levels[j];
              }
              int headroom = Integer.numberOfLeadingZeros((int) sum);
              long reciprocal =
                  interpolated(
                      reciprocals, FixedPoint.shiftedUp(sum << (headroom - 1), 14) - 0x18000);
              for (int j = from; j < to; j++) {
                levels[j] = FixedPoint.shiftedUp(levels[j] * reciprocal, 31 - headroom);
              }
            });
    return micro ? new Rule("micro " + rule.identity(), rule.excess(), null, false) : rule;
  }

  /** A function at 513 even points, each moved by half the error at the next midpoint. */
  private static int[] knots(double first, double width, DoubleUnaryOperator function) {
    int[] knots = new int[513];
    IntToDoubleFunction half = h -> 0x1p15 * function.applyAsDouble(first + h * width / 1024);
    for (int i = 0; i < knots.length; i++) {
      long value = FixedPoint.nearest(half.applyAsDouble(2 * i));
      long chord = FixedPoint.nearest((half.applyAsDouble(2 * i + 2) + (double) value) / 2);
      long error = i == 512 ? 0 : chord - FixedPoint.nearest(half.applyAsDouble(2 * i + 1));
      knots[i] = (int) FixedPoint.SHORT.saturated(value - FixedPoint.shiftedAway(error, 1));
    }
    return knots;
  }

  private static long interpolated(int[] knots, long wanted) {
    int code = (int) FixedPoint.SHORT.saturated(wanted);
    int i = 256 + (code >> 7);
    return knots[i] + FixedPoint.shiftedUp((long) (knots[i + 1] - knots[i]) * (code & 127), 7);
  }

  /**
   * With each exponential within e of the true one, whose sum is at least 1, a quotient is within
   * {@code (n + 1) e / (1 - n e)}. The kernel's own sum and division add a share of it.
   */
  private Rule rule(String kind, double[] exps, double share, Row row) {
    double error = 0;
    for (int d = 0; d < exps.length; d++) {
      error =
          Math.max(error, Math.abs(exps[d] - Math.exp(-(double) beta * x.scale() * d)) + 0x1p-40);
    }
    double far = (length + 1) * error + share;
    double excess = (far < 0.25 ? far / (1 - 2 * far) : 1) / at.out().scale();
    int count = length;
    Kernel kernel =
        (operands, levels) -> {
          long[] in = operands[0];
          for (int from = 0; from < levels.length; from += count) {
            long largest = in[from];
            for (int j = from; j < from + count; j++) {
              largest = Math.max(largest, in[j]);
            }
            for (int j = from; j < from + count; j++) {
              levels[j] = Math.min(exps.length - 1, largest - in[j]);
            }
            row.finish(levels, from, from + count);
          }
        };
    return new Rule(
        new Derivation("softmax " + kind).with(exps).with((double) length), excess, kernel, false);
  }
}
