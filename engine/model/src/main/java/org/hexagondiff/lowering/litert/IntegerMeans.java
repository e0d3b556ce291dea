package org.hexagondiff.lowering.litert;

import java.util.function.LongUnaryOperator;
import org.hexagondiff.graph.Backend;
import org.hexagondiff.graph.Derivation;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.graph.RoundingRule.OfCodes;
import org.hexagondiff.lowering.Aggregate;
import org.hexagondiff.lowering.Kernel;
import org.hexagondiff.lowering.Pooling;
import org.hexagondiff.lowering.litert.IntegerNode.Counted;
import org.hexagondiff.lowering.litert.Rescaling.Twice;
import org.hexagondiff.tensor.Value;

/** Pools and means of quantised tensors. */
public final class IntegerMeans {
  private IntegerMeans() {}

  /** Rounds the mean of the codes themselves, so ties go away from the code 0. */
  public static Value averagePool(IntegerNode at, Coded x, Kernel window) {
    Value mean = Pooling.of(at.node(), Aggregate.MEAN, x.numbers(), window, false);
    Value sums = Pooling.of(at.node(), Aggregate.SUM, x.numbers(), window, false);
    int columns = mean.shape()[3];
    int[] counts =
        at.node()
            .budget
            .ints(
                (long) mean.shape()[2] * columns,
                p -> taps(x, window, 0, p / columns) * taps(x, window, 1, p % columns));
    if (2 * x.codes().reach() * window.taps()[0] * window.taps()[1] >= 0x1p31) {
      throw new Refusal("its sums may overflow 32 bits");
    }
    long zero = x.codes().zero();
    OfCodes.Kernel kernel =
        (operands, levels) -> {
          for (int j = 0; j < levels.length; j++) {
            int count = counts[j % counts.length];
            long codes = operands[0][j] + zero * count;
            levels[j] = (codes + (codes > 0 ? count / 2 : -count / 2)) / count - zero;
          }
        };
    Rule rule = new Rule(new Derivation("pool").with(counts).with((double) zero), 0, kernel, false);
    return at.apply(rule, mean, new Counted(sums, x.scale()));
  }

  /** How many taps of a window along one axis lie on the input. */
  private static int taps(Coded x, Kernel window, int axis, int position) {
    int start = position * window.strides()[axis] - window.pads()[axis];
    return Math.min(x.numbers().shape()[2 + axis], start + window.taps()[axis])
        - Math.max(0, start);
  }

  /** Only its clamp can depend on the runtime. XNNPACK leaves windows with gaps to LiteRT. */
  public static Value maxPool(IntegerNode at, Coded x, Kernel window) {
    Value largest = Pooling.of(at.node(), Aggregate.MAX, x.numbers(), window, false);
    if (at.clamp() == Clamp.NONE) {
      return largest;
    }
    boolean dense =
        window.strides()[0] <= window.taps()[0] && window.strides()[1] <= window.taps()[1];
    Rule rule =
        at.choose(
            backend ->
                new Rule(
                    new Derivation("clamp"),
                    0,
                    each(level -> level),
                    dense && at.delegates(backend)));
    return at.apply(rule, largest, new Counted(largest, x.scale()));
  }

  /** The mean over some axes. */
  public static Value mean(IntegerNode at, Coded x, int[] axes, boolean keep) {
    at.requireType(x);
    Value sums = Aggregate.SUM.over(at.node(), x.numbers(), axes, keep);
    Value real = Aggregate.MEAN.over(at.node(), x.numbers(), axes, keep);
    int count = x.numbers().size() / sums.size();
    Rule rule = at.choose(backend -> mean(at, backend, x.codes(), count));
    return at.apply(rule, real, new Counted(sums, x.scale()));
  }

  private static Rule mean(IntegerNode at, Backend backend, Codes in, int count) {
    Codes out = at.out();
    double real = (double) in.scale() / out.scale() / count;
    double largest = 2 * in.reach() * count;
    if (at.delegates(backend)) {
      // It scales the sum of the codes and takes both zero points off in one fused float32 step.
      float factor = in.scale() / out.scale() * (1f / count);
      float offset = out.zero() - (float) count * in.zero() * factor;
      if (!(largest < 0x1p31 && largest * real < 0x1p16)) {
        throw new Refusal("its sums are too large for XNNPACK's float32 arithmetic");
      }
      return new Rule(
          new Derivation("float mean").with(factor, offset, count, in.zero(), out.zero()),
          0x1p-20 * (2 * largest * real + 256),
          each(
              sum ->
                  FixedPoint.nearest(
                          Math.fma((float) (sum + (long) count * in.zero()), factor, offset))
                      - out.zero()),
          true);
    }
    if (backend == Backend.XNNPACK && !out.isWide()) {
      throw new Refusal("with axes that are not stored, it runs in a kernel that is not covered");
    }
    // The division goes into the mantissa, which is truncated.
    Twice whole = Twice.near((double) in.scale() / out.scale());
    int shift = Math.min(31 - Integer.numberOfLeadingZeros(count), 31 + whole.shift());
    Twice rescaling =
        new Twice((int) (((long) whole.mantissa() << shift) / count), whole.shift() - shift)
            .taking(largest);
    return new Rule(
        new Derivation("mean").with(rescaling.numbers()),
        rescaling.excess(real, out.reach()),
        each(rescaling::of),
        false);
  }

  static OfCodes.Kernel each(LongUnaryOperator level) {
    return (operands, levels) -> {
      for (int j = 0; j < levels.length; j++) {
        levels[j] = level.applyAsLong(operands[0][j]);
      }
    };
  }
}
