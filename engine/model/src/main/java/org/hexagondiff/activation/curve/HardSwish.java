package org.hexagondiff.activation.curve;

/** {@code x * clip(x / 6 + 1 / 2, 0, 1)}: a parabola between two straight pieces. */
public final class HardSwish extends Curve {
  private static final double KINK = 3;

  public HardSwish() {
    super("HardSwish", false, new double[] {-KINK, KINK});
  }

  @Override
  public double value(double x) {
    if (x <= -KINK) {
      return 0;
    }
    return x >= KINK ? x : x * (x + KINK) / (2 * KINK);
  }

  @Override
  public double derivative(double x) {
    return derivativeWithin(x <= -KINK ? 0 : x < KINK ? 1 : 2, x);
  }

  @Override
  public double derivativeWithin(int piece, double x) {
    return switch (piece) {
      case 0 -> 0;
      case 1 -> x / KINK + 0.5;
      default -> 1;
    };
  }

  @Override
  public double valueError(double x) {
    return Math.abs(x) >= KINK ? 0 : 4 * Math.ulp(x);
  }

  @Override
  public double thirdDerivativeLimit(double lower, double upper) {
    boolean kinked = (lower <= -KINK && upper >= -KINK) || (lower <= KINK && upper >= KINK);
    return kinked ? Double.POSITIVE_INFINITY : 0;
  }

  @Override
  public double runtimeError(double lower, double upper) {
    return gatedError(lower, upper);
  }
}
