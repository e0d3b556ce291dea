package org.hexagondiff.activation.curve;

/** {@code x / (1 + |x|)}. */
public final class Softsign extends Curve {
  public Softsign() {
    super("Softsign", true, new double[] {0});
  }

  @Override
  public double value(double x) {
    return x / (1 + Math.abs(x));
  }

  @Override
  public double derivative(double x) {
    double base = 1 + Math.abs(x);
    return 1 / (base * base);
  }

  @Override
  public double valueError(double x) {
    return 3 * Math.ulp(value(x));
  }

  /** The second derivative jumps at zero. */
  @Override
  public double thirdDerivativeLimit(double lower, double upper) {
    double nearest = Math.max(lower, -upper);
    return nearest < 0 ? Double.POSITIVE_INFINITY : 6.001 / Math.pow(1 + Math.min(nearest, 1e9), 4);
  }

  @Override
  public boolean rises() {
    return true;
  }

  @Override
  public double runtimeError(double lower, double upper) {
    return RUNTIME;
  }
}
