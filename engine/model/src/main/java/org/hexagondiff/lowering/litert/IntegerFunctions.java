package org.hexagondiff.lowering.litert;

import java.util.ArrayList;
import java.util.List;
import java.util.function.DoubleUnaryOperator;
import java.util.function.LongUnaryOperator;
import org.hexagondiff.activation.Activations;
import org.hexagondiff.graph.Activation;
import org.hexagondiff.graph.Backend;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.lowering.Extremum;
import org.hexagondiff.lowering.Powers;
import org.hexagondiff.lowering.litert.IntegerNode.Counted;
import org.hexagondiff.lowering.litert.Rescaling.Twice;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Value;

/** Functions of one 8-bit code whose output may have any scale. */
public final class IntegerFunctions {
  private static final float NO_FLOOR = Float.NEGATIVE_INFINITY;

  private final IntegerNode at;
  private final Coded x;

  public IntegerFunctions(IntegerNode at, Coded x) {
    at.requireBytes(x);
    this.at = at;
    this.x = x;
  }

  /** Micro subtracts 1 from a rounded exponential. */
  public Value elu() {
    return tabled(Activations.elu(1), NO_FLOOR, input -> input < 0 ? 0x1p-22 : 0);
  }

  public Value exp() {
    return tabled(Activations.EXP, NO_FLOOR, input -> 0x1p-22 * Math.exp(input));
  }

  /** What is not positive gives the least code, as the floor does. */
  public Value log() {
    float floor = floor(Math.exp((double) (at.out().leastLevel() - 1) * at.out().scale()));
    return tabled(Activations.LOG, floor, input -> 0x1p-22 * Math.abs(Math.log(input)));
  }

  /** A positive input that moves no positive code, and at which the output saturates. */
  private float floor(double saturating) {
    float floor = (float) Math.min(x.scale(), saturating);
    if (floor < Float.MIN_NORMAL) {
      throw new Refusal("its output's scale is out of range");
    }
    return floor;
  }

  private Computed atLeast(float floor) {
    Computed real = at.node().real(x.numbers());
    return floor == NO_FLOOR
        ? real
        : Extremum.clipped(at.node(), real, floor, Double.POSITIVE_INFINITY);
  }

  /** Either form multiplies the input by a share that is a few floats off. */
  public Value gelu(Activation form) {
    return tabled(form, NO_FLOOR, input -> 0x1p-21 * Math.abs(input));
  }

  /**
   * A table that a runtime fills from the C library. It is known if no result matters to its last
   * digits, nor how XNNPACK breaks a tie.
   *
   * @param doubt how far a float32 result may be from the function's
   */
  private Value tabled(Activation activation, float floor, DoubleUnaryOperator doubt) {
    Table table = new Table(at, x.codes(), real -> activation.value(Math.max(floor, real)));
    float inverse = 1 / at.out().scale();
    Rule rule =
        at.choose(
            backend -> {
              List<LongUnaryOperator> levels = new ArrayList<>();
              for (int side : new int[] {0, -1, 1}) {
                DoubleUnaryOperator steps =
                    level -> {
                      float input = Math.max(floor, (float) level * x.scale());
                      double y = activation.value(input) + side * doubt.applyAsDouble(input);
                      return (float) y * inverse;
                    };
                // Past this the runtimes' conversion to int32 is not defined.
                if (!(steps.applyAsDouble((double) x.codes().greatestLevel()) < 0x1p30)) {
                  throw new Refusal("its table overflows 32 bits");
                }
                levels.add(level -> FixedPoint.nearest(steps.applyAsDouble((double) level)));
                if (backend == Backend.XNNPACK) {
                  levels.add(level -> (long) Math.rint(steps.applyAsDouble((double) level)));
                }
              }
              return table.of(levels.toArray(LongUnaryOperator[]::new));
            });
    return at.apply(rule, at.node().activated(atLeast(floor), activation), new Counted(x));
  }

  public Value abs() {
    Twice rescaling = Twice.near((double) (x.scale() / at.out().scale())).taking(x.codes().reach());
    Table table = new Table(at, x.codes(), Math::abs);
    Rule rule = table.of(level -> rescaling.of(Math.abs(level)));
    return at.apply(rule, at.node().activated(atLeast(NO_FLOOR), Rectifier.ABS), new Counted(x));
  }

  /** Zero gives the largest code. So does the real function, once its input is kept above zero. */
  public Value inverseRoot() {
    Codes out = at.out();
    if (x.codes().leastLevel() < 0) {
      throw new Refusal("its input's codes stand for negative numbers too, which stop the runtime");
    }
    float floor = floor(Math.pow((out.reach() + 1) * out.scale(), -2));
    Twice whole = Twice.near(1.0 / ((float) Math.sqrt(x.scale()) * out.scale()));
    if (whole.shift() > 20 || whole.shift() < -11) {
      throw new Refusal("its scales are out of its kernel's range");
    }
    Twice rescaling = new Twice(whole.mantissa(), whole.shift() - 20);
    Rule rule =
        new Table(at, x.codes(), real -> 1 / Math.sqrt(Math.max(floor, real)))
            .of(level -> level == 0 ? out.greatestLevel() : rescaling.of(inverseRoot(level)));
    return at.apply(rule, Powers.of(at.node(), atLeast(floor), -0.5), new Counted(x));
  }

  /**
   * A number between two codes, above which GREATER holds against a stored value. The kernel
   * compares both sides in 256ths, so near values tie.
   */
  public static double threshold(Codes in, Codes other, double value) {
    if (in.type() != other.type() || in.isWide() || Math.max(in.scale(), other.scale()) >= 1) {
      throw new Refusal("its types or its scales are out of its kernel's range");
    }
    long limit = Twice.near(other.scale()).of(Math.round(value / other.scale()) << Byte.SIZE);
    long level = in.leastLevel();
    while (level <= in.greatestLevel() && Twice.near(in.scale()).of(level << Byte.SIZE) <= limit) {
      level++;
    }
    return ((double) level - 0.5) * in.scale();
  }

  /** With 20 bits of fraction, by five of Newton's steps in words with three integer bits. */
  private static long inverseRoot(long level) {
    if (level == 1) {
      return 1 << 20;
    }
    FixedPoint words = FixedPoint.INT;
    int pairs = (Integer.numberOfLeadingZeros((int) level) - 1) / 2 - 1;
    long half = level << 2 * pairs >> 2;
    long root = 1 << 28;
    for (int step = 0; step < 5; step++) {
      long cube = words.saturated(words.times(words.times(root, root), root) << 6);
      root = words.saturated((words.times(3 << 27, root) - words.times(half, cube)) << 3);
    }
    long mantissa = words.times(root, FixedPoint.nearest(0x1p31 * Math.sqrt(0.5)));
    return FixedPoint.shiftedUp(mantissa << pairs, 22);
  }
}
