package org.hexagondiff.activation.curve;

/** The logistic function. */
public final class Sigmoid extends Curve {
  public Sigmoid() {
    super("Sigmoid", true, new double[] {0});
  }

  /** Within 5 u of the real value, relatively, unless it underflows. */
  static double logistic(double x) {
    double decay = Math.exp(-Math.abs(x));
    return (x < 0 ? decay : 1) / (1 + decay);
  }

  /** Within 8 u of the real derivative, relatively, unless it underflows. */
  static double slope(double x) {
    double decay = Math.exp(-Math.abs(x));
    return decay / ((1 + decay) * (1 + decay));
  }

  @Override
  public double value(double x) {
    return logistic(x);
  }

  @Override
  public double derivative(double x) {
    return slope(x);
  }

  @Override
  public double valueError(double x) {
    return ROUNDING / 8 * logistic(x) + Double.MIN_NORMAL;
  }

  @Override
  public double runtimeError(double lower, double upper) {
    return RUNTIME;
  }
}
