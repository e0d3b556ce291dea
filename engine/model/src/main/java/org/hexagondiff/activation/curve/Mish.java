package org.hexagondiff.activation.curve;

/** {@code x * tanh(softplus(x))}. With {@code n = e^x * (e^x + 2)}, the gate is n / (n + 2). */
public final class Mish extends Curve {
  /** Past this the gate is within 1e-34 of open. */
  private static final double OPEN = 40;

  public Mish() {
    super("Mish", false, new double[] {-2.256376396360793, 1.4905711794854285});
  }

  @Override
  public double value(double x) {
    if (x > OPEN) {
      return x;
    }
    double e = Math.exp(x);
    double n = e * (e + 2);
    return x * (n / (n + 2));
  }

  @Override
  public double derivative(double x) {
    if (x > OPEN) {
      return 1;
    }
    double e = Math.exp(x);
    double n = e * (e + 2);
    return (n + x * (4 * e * (1 + e) / (n + 2))) / (n + 2);
  }

  /** Within 10 u, relatively, until the exponential underflows. */
  @Override
  public double valueError(double x) {
    return ROUNDING / 4 * Math.abs(value(x)) + Double.MIN_NORMAL;
  }

  /** The peak is 0.589. */
  @Override
  public double thirdDerivativeLimit(double lower, double upper) {
    return 0.6;
  }

  @Override
  public double runtimeError(double lower, double upper) {
    return gatedError(lower, upper);
  }
}
