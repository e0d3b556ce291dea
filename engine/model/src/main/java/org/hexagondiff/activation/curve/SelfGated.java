package org.hexagondiff.activation.curve;

import org.hexagondiff.graph.Activation;

/**
 * {@code x * sigmoid(g)} with {@code g = gain * (x + cubic * x^3)}: SiLU, and GELU's tanh form.
 *
 * <p>The second derivative has the sign of {@code (2 g' + x g'') / g'^2 - x tanh(g / 2)}. That is
 * even, and falls with the size of x, so there is one bend on each side.
 */
public final class SelfGated extends Curve {
  /** Past this the gate is within 1e-320 of shut or open, for a gain of at least 1. */
  private static final double SATURATED = 750;

  private final double gain;
  private final double cubic;
  private final double thirdDerivativeLimit;

  public SelfGated(
      String name, double gain, double cubic, double thirdDerivativeLimit, double... constants) {
    super(name, false, bends(gain, cubic), constants);
    this.gain = gain;
    this.cubic = cubic;
    this.thirdDerivativeLimit = thirdDerivativeLimit;
  }

  private static double[] bends(double gain, double cubic) {
    double inside = 0;
    double outside = 4;
    while (outside - inside > 1e-14) {
      double x = (inside + outside) / 2;
      double s = 3 * cubic * x * x;
      double gate = 2 * Sigmoid.logistic(gain * x * (1 + s / 3)) - 1;
      if ((2 + 4 * s) / (gain * (1 + s) * (1 + s)) > x * gate) {
        inside = x;
      } else {
        outside = x;
      }
    }
    return new double[] {-inside, inside};
  }

  @Override
  public double value(double x) {
    if (Math.abs(x) > SATURATED) {
      return Math.max(x, 0);
    }
    return x * Sigmoid.logistic(gain * x * (1 + cubic * x * x));
  }

  /**
   * Within 32 u: {@code |x g'|} is at most {@code 3 |g|}, and the sigmoid's slope decays faster.
   */
  @Override
  public double derivative(double x) {
    if (Math.abs(x) > SATURATED) {
      return x > 0 ? 1 : 0;
    }
    double bow = cubic * x * x;
    double g = gain * x * (1 + bow);
    return Sigmoid.logistic(g) + gain * x * (1 + 3 * bow) * Sigmoid.slope(g);
  }

  /** With its constants rounded, g is within 8 u, relatively. That moves the gate by 2 u. */
  @Override
  public double valueError(double x) {
    return ROUNDING / 4 * Math.abs(Math.max(x, -SATURATED)) + Double.MIN_NORMAL;
  }

  /**
   * The derivatives by g's two coefficients are at most {@code x^2} and {@code x^4} times {@code
   * exp(-|x|)}.
   */
  @Override
  public double distanceTo(Activation other) {
    if (equals(other) || !(other instanceof SelfGated that) || Math.min(gain, that.gain) < 1) {
      return super.distanceTo(other);
    }
    return 0.55 * Math.abs(gain - that.gain)
        + 4.7 * Math.abs(gain * cubic - that.gain * that.cubic)
        + ROUNDING * (gain + that.gain);
  }

  @Override
  public double thirdDerivativeLimit(double lower, double upper) {
    return thirdDerivativeLimit;
  }

  @Override
  public double runtimeError(double lower, double upper) {
    return gatedError(lower, upper);
  }
}
