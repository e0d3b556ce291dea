package org.hexagondiff.activation.curve;

/** The error function. */
public final class Erf extends Curve {
  public Erf() {
    super("Erf", true, new double[] {0});
  }

  @Override
  public double value(double x) {
    return Math.signum(x) * (1 - Erfc.of(Math.abs(x)));
  }

  @Override
  public double derivative(double x) {
    return Erfc.TWO_OVER_ROOT_PI * Math.exp(-x * x);
  }

  @Override
  public double valueError(double x) {
    return Erfc.ERROR;
  }

  /** The peak is {@code 4 / sqrt(pi)}, at zero. */
  @Override
  public double thirdDerivativeLimit(double lower, double upper) {
    return 2.26;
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
