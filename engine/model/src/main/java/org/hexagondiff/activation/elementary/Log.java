package org.hexagondiff.activation.elementary;

/** The natural logarithm. */
public final class Log extends Arc {
  public Log() {
    super("Log", false, new double[0]);
  }

  @Override
  public double value(double x) {
    return Math.log(x);
  }

  @Override
  public double derivative(double x) {
    return 1 / x;
  }

  @Override
  public boolean admits(double lower, double upper) {
    return lower >= 1 / LARGEST;
  }

  @Override
  public double thirdDerivativeLimit(double lower, double upper) {
    return (2 + ROUNDING) / lower / lower / lower + Double.MIN_NORMAL;
  }

  /** A runtime may take a subnormal number for zero. */
  @Override
  public double runtimeError(double lower, double upper) {
    return lower < Float.MIN_NORMAL
        ? Double.POSITIVE_INFINITY
        : RUNTIME * (1 + sizeAtEnds(lower, upper));
  }
}
