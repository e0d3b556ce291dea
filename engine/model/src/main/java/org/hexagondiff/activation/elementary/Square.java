package org.hexagondiff.activation.elementary;

import org.hexagondiff.activation.curve.Curve;

/** {@code x * x}. */
public final class Square extends Curve {
  public Square() {
    super("Square", true, new double[0]);
  }

  @Override
  public double value(double x) {
    return x * x;
  }

  @Override
  public double derivative(double x) {
    return 2 * x;
  }

  @Override
  public double valueError(double x) {
    return Math.ulp(x * x);
  }

  @Override
  public double derivativeError(double x) {
    return 0;
  }

  @Override
  public double thirdDerivativeLimit(double lower, double upper) {
    return 0;
  }

  @Override
  public double runtimeError(double lower, double upper) {
    return 0x1p-22 * sizeAtEnds(lower, upper) + Float.MIN_NORMAL;
  }
}
