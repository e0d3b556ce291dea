package org.hexagondiff.activation.curve;

import org.hexagondiff.graph.Activation;

/** {@code x / 2 * (1 + erf(scale * x))}, which bends where {@code scale * x} is 1 or -1. */
public final class Gelu extends Curve {
  private final double scale;

  /** The scale may be the real one rounded, which moves erf by less than u. */
  public Gelu(double scale, double... constants) {
    super("Gelu", false, new double[] {-1 / scale, 1 / scale}, constants);
    this.scale = scale;
  }

  @Override
  public double value(double x) {
    return 0.5 * Erfc.of(-scale * x) * x;
  }

  @Override
  public double derivative(double x) {
    double z = scale * x;
    double bell = Math.exp(-z * z);
    return 0.5 * (Erfc.of(-z) + (bell == 0 ? 0 : Erfc.TWO_OVER_ROOT_PI * z * bell));
  }

  /** Far to the left the value is 0, and the real function is above {@code -1e-17 / scale}. */
  @Override
  public double valueError(double x) {
    return Erfc.ERROR * Math.abs(Math.max(x, -7 / scale)) + Double.MIN_NORMAL;
  }

  /** The derivative by the scale is {@code x^2 * exp(-(scale * x)^2) / sqrt(pi)}. */
  @Override
  public double distanceTo(Activation other) {
    if (equals(other) || !(other instanceof Gelu that)) {
      return super.distanceTo(other);
    }
    double least = Math.min(scale, that.scale);
    return 0.21 * (Math.abs(scale - that.scale) + ROUNDING * least) / (least * least);
  }

  /** With z = scale * x it is {@code scale^2 * 4 / sqrt(pi) * z * (z^2 - 2) * exp(-z^2)}. */
  @Override
  public double thirdDerivativeLimit(double lower, double upper) {
    return 1.6 * scale * scale;
  }

  @Override
  public double runtimeError(double lower, double upper) {
    return gatedError(lower, upper);
  }
}
