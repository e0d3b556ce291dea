package org.hexagondiff.activation.elementary;

/** The inverse hyperbolic cosine, from 1 on. */
public final class Acosh extends Arc {
  public Acosh() {
    super("Acosh", false, new double[0]);
  }

  @Override
  public double value(double x) {
    return Math.log1p(x - 1 + root(x));
  }

  @Override
  public double derivative(double x) {
    return x == 1 ? 0 : 1 / root(x);
  }

  @Override
  public double derivativeWithin(int piece, double x) {
    return 1 / root(x);
  }

  private static double root(double x) {
    return Math.sqrt(x - 1) * Math.sqrt(x + 1);
  }

  @Override
  public double valueError(double x) {
    return ROUNDING / 4 * value(x);
  }

  @Override
  public boolean admits(double lower, double upper) {
    return lower >= 1;
  }

  @Override
  public double runtimeError(double lower, double upper) {
    return RUNTIME * (1 + value(upper));
  }
}
