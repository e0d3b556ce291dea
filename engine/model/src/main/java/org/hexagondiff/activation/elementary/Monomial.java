package org.hexagondiff.activation.elementary;

import org.hexagondiff.activation.curve.Curve;

/** A whole power from 3 on. */
public final class Monomial extends Curve {
  private final int degree;
  private final double reach;

  public Monomial(int degree) {
    super("Pow", degree % 2 == 0, degree % 2 == 0 ? new double[0] : new double[] {0}, degree);
    this.degree = degree;
    reach = Math.pow(Arc.LARGEST, 1.0 / degree);
  }

  @Override
  public double value(double x) {
    return Math.pow(x, degree);
  }

  @Override
  public double derivative(double x) {
    return degree * Math.pow(x, degree - 1);
  }

  @Override
  public double valueError(double x) {
    return 2 * Math.ulp(value(x));
  }

  @Override
  public double derivativeError(double x) {
    return ROUNDING * Math.abs(derivative(x)) + Double.MIN_NORMAL;
  }

  @Override
  public double thirdDerivativeLimit(double lower, double upper) {
    double power = Math.pow(Math.max(-lower, upper), degree - 3) + Double.MIN_NORMAL;
    return (1 + ROUNDING) * degree * (degree - 1) * (degree - 2) * power;
  }

  @Override
  public boolean rises() {
    return degree % 2 == 1;
  }

  @Override
  public boolean admits(double lower, double upper) {
    return within(reach, lower, upper);
  }

  @Override
  public double runtimeError(double lower, double upper) {
    return RUNTIME * degree * sizeAtEnds(lower, upper) + Float.MIN_NORMAL;
  }
}
