package org.hexagondiff.activation.curve;

/** {@code ln(1 + exp(x))}. */
public final class Softplus extends Curve {
  public Softplus() {
    super("Softplus", true, new double[0]);
  }

  @Override
  public double value(double x) {
    return Math.max(x, 0) + Math.log1p(Math.exp(-Math.abs(x)));
  }

  @Override
  public double derivative(double x) {
    return Sigmoid.logistic(x);
  }

  /** Both terms are positive, so the value is within 5 u, relatively. */
  @Override
  public double valueError(double x) {
    return ROUNDING / 8 * value(x) + Double.MIN_NORMAL;
  }

  /** The peak is {@code 1 / (6 * sqrt(3))}. */
  @Override
  public double thirdDerivativeLimit(double lower, double upper) {
    return 0.0963;
  }

  @Override
  public boolean rises() {
    return true;
  }

  @Override
  public double runtimeError(double lower, double upper) {
    return RUNTIME * (1 + Math.max(upper, 0));
  }
}
