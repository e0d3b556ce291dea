package org.hexagondiff.activation.curve;

/** The hyperbolic tangent. */
public final class Tanh extends Curve {
  /** Below this the quick formula cancels, and the JDK's slower function takes over. */
  private static final double SMALL = 0x1p-4;

  public Tanh() {
    super("Tanh", true, new double[] {0});
  }

  @Override
  public double value(double x) {
    if (Math.abs(x) < SMALL) {
      return Math.tanh(x);
    }
    double decay = Math.exp(-2 * Math.abs(x));
    return Math.copySign((1 - decay) / (1 + decay), x);
  }

  @Override
  public double derivative(double x) {
    return 4 * Sigmoid.slope(2 * x);
  }

  /** The quick formula is within 5 u, and the JDK's within 2.5 ulp. */
  @Override
  public double valueError(double x) {
    return Math.abs(x) < SMALL ? 3 * Math.ulp(x) : ROUNDING / 8;
  }

  @Override
  public double runtimeError(double lower, double upper) {
    return RUNTIME;
  }
}
