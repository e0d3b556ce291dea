package org.hexagondiff.lowering.litert;

import java.util.function.LongUnaryOperator;
import org.hexagondiff.activation.Activations;
import org.hexagondiff.graph.Activation;
import org.hexagondiff.graph.Backend;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.lowering.litert.IntegerNode.Counted;
import org.hexagondiff.lowering.litert.Rescaling.Twice;
import org.hexagondiff.tensor.Value;

/** The logistic function and the hyperbolic tangent of a quantised tensor. */
public enum IntegerCurves {
  LOGISTIC(Activations.SIGMOID),
  TANH(Activations.TANH);

  /** The logistic function at each 24th, raised by half of what a chord from there falls short. */
  private static final int[] KNOTS = new int[256];

  static {
    for (int i = 0; i < KNOTS.length - 1; i++) {
      double sag = knot(i + 0.5) - (knot(i) + knot(i + 1)) / 2;
      KNOTS[i] = (int) Math.round(knot(i) + sag / 2);
    }
    KNOTS[KNOTS.length - 1] = 0xFFFF;
  }

  @SuppressWarnings("ImmutableEnumChecker") // Activations hold no state.
  private final Activation activation;

  IntegerCurves(Activation activation) {
    this.activation = activation;
  }

  private static double knot(double index) {
    return 0x1p16 / (1 + Math.exp(-index / 24));
  }

  public Value of(IntegerNode at, Coded x) {
    at.requireType(x);
    Codes out = at.out();
    int bits = out.isWide() ? 15 : this == TANH ? 7 : 8;
    int centre = out.isWide() ? 0 : this == TANH ? 128 : 0;
    if (out.scale() != Math.scalb(1f, -bits) || (!out.isWide() && out.leastLevel() != -centre)) {
      throw new Refusal("its output has another scale or zero point than its kernels assume");
    }
    Table table = table(at, x.codes());
    return apply(
        at, at.choose(backend -> out.isWide() ? wide(table, backend) : narrow(table, backend)), x);
  }

  Table table(IntegerNode at, Codes in) {
    return new Table(at, in, activation::value);
  }

  Value apply(IntegerNode at, Rule rule, Coded x) {
    return at.apply(
        rule, at.node().activated(at.node().real(x.numbers()), activation), new Counted(x));
  }

  private Rule narrow(Table table, Backend backend) {
    Codes in = table.in();
    Codes out = table.at().out();
    if (backend == Backend.MICRO) {
      Twice rescaling = Twice.near(Math.scalb((double) in.scale(), 27));
      long radius = (15L << 27) >> Math.max(0, rescaling.shift());
      return table.of(
          level ->
              Math.abs(level) >= radius
                  ? level > 0 ? 256 : -256
                  : FixedPoint.shiftedAway(
                      fixed(FixedPoint.INT, rescaling.of(level), 4), this == TANH ? 24 : 23));
    }
    boolean delegated = table.at().delegates(backend);
    float zero = delegated ? out.zero() : 0;
    // The C library's result is taken to be within two floats of the true one.
    LongUnaryOperator[] levels = new LongUnaryOperator[3];
    for (int k = 0; k < levels.length; k++) {
      int floats = 2 * (k == 2 ? -1 : k);
      levels[k] =
          level -> {
            float y = inFloat(level * in.scale(), floats, delegated);
            return FixedPoint.nearest(y * (1 / out.scale()) + zero) - (long) zero;
          };
    }
    return table.of(levels);
  }

  private float inFloat(float x, int floats, boolean delegated) {
    if (this == LOGISTIC && delegated) {
      return (float) activation.value(x);
    }
    float called = (float) Math.min(0x1p100, this == TANH ? Math.tanh(x) : Math.exp(-x));
    float moved = called + floats * Math.ulp(called);
    return this == TANH ? moved : 1 / (1 + moved);
  }

  long fixed(FixedPoint words, long x, int integerBits) {
    return this == TANH ? words.tanh(x, integerBits) : words.logistic(x, integerBits);
  }

  private Rule wide(Table table, Backend backend) {
    double steps = table.in().scale() * 0x1p12;
    int power = table.in().nearPower().orElse(0) + 12;
    if (power == 0 || (power == 1 && this == TANH)) {
      return backend == Backend.XNNPACK
          ? table.of(
              level -> fixed(FixedPoint.SHORT, FixedPoint.SHORT.saturated(level << power), 3))
          : table.of(level -> interpolated(3 * level << power));
    }
    int shift = 0;
    while (Math.scalb(3 * steps, shift) <= 32767 / 2.0 && shift <= 30) {
      shift++;
    }
    Rescaling rescaling = new Rescaling.Once((long) Math.scalb(3 * steps, shift), shift);
    if (3 * steps >= 0x1p15 || shift > 30) {
      throw new Refusal("its input's scale is out of its kernels' range");
    }
    return table.of(level -> interpolated(rescaling.of(level)));
  }

  /** The function of {@code x / (3 * 4096)} between two knots, as a fraction of 16 bits. */
  long interpolated(long x) {
    int bits = this == TANH ? 8 : 9;
    long index = Math.abs(x) >> bits;
    long value = this == TANH ? 0xFFFF << 8 : 0x7FFF << 10;
    if (index < KNOTS.length - 1) {
      int i = (int) index;
      value =
          ((long) KNOTS[i] << bits) + (Math.abs(x) - (index << bits)) * (KNOTS[i + 1] - KNOTS[i]);
    }
    if (this == TANH) {
      return (x < 0 ? -1 : 1) * FixedPoint.shiftedUp(value - (1 << 23), 8);
    }
    return x < 0 ? (1 << 15) - FixedPoint.shiftedUp(value, 10) : FixedPoint.shiftedUp(value, 10);
  }
}
