package org.hexagondiff.activation.elementary;

/** The exponential function. */
public final class Exp extends Arc {
  /** Just below the logarithm of {@link #LARGEST}. */
  private static final double HIGHEST = 322;

  public Exp() {
    super("Exp", true, new double[0]);
  }

  @Override
  public double value(double x) {
    return Math.exp(x);
  }

  @Override
  public double derivative(double x) {
    return Math.exp(x);
  }

  @Override
  public boolean admits(double lower, double upper) {
    return upper <= HIGHEST;
  }

  @Override
  public double thirdDerivativeLimit(double lower, double upper) {
    return Math.exp(upper) + derivativeError(upper);
  }

  @Override
  public double runtimeError(double lower, double upper) {
    return RUNTIME * value(upper) + 4 * Float.MIN_NORMAL;
  }
}
