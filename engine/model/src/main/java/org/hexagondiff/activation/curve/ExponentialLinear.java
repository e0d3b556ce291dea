package org.hexagondiff.activation.curve;

/**
 * Elu, Selu and Celu: {@code gain * x} above zero, and {@code gain * alpha * (exp(x / divisor) -
 * 1)} below. A negative divisor makes the left side grow without limit.
 */
public final class ExponentialLinear extends Curve {
  private static final double HIGHEST_EXPONENT = 280;

  private final double gain;
  private final double depth;
  private final double divisor;

  /** The slope just below zero. */
  private final double steepness;

  public ExponentialLinear(String name, double gain, double alpha, double divisor) {
    super(name, gain * alpha >= 0, new double[] {0}, gain, alpha);
    this.gain = gain;
    this.divisor = divisor;
    depth = gain * alpha;
    steepness = depth / divisor;
  }

  @Override
  public double value(double x) {
    return x >= 0 ? gain * x : depth * Math.expm1(x / divisor);
  }

  @Override
  public double derivative(double x) {
    return derivativeWithin(x < 0 ? 0 : 1, x);
  }

  @Override
  public double derivativeWithin(int piece, double x) {
    return piece == 0 ? steepness * Math.exp(x / divisor) : gain;
  }

  /** The exponent where it is positive, which is how much it magnifies its own rounding. */
  private double growth(double x) {
    return Math.max(Math.min(x, 0) / divisor, 0);
  }

  @Override
  public double valueError(double x) {
    return ROUNDING / 8 * (1 + growth(x)) * Math.abs(value(x)) + Double.MIN_NORMAL;
  }

  @Override
  public double derivativeError(double x) {
    double growth = growth(x);
    double magnified = growth == 0 ? 1 : (1 + growth) * Math.exp(growth);
    return ROUNDING * (Math.abs(gain) + Math.abs(steepness) * magnified);
  }

  @Override
  public double thirdDerivativeLimit(double lower, double upper) {
    if (upper >= 0) {
      return lower > 0 ? 0 : Double.POSITIVE_INFINITY;
    }
    double peak = Math.exp((divisor > 0 ? upper : lower) / divisor) + Double.MIN_NORMAL;
    return 1.001 * Math.abs(steepness) / (divisor * divisor) * peak;
  }

  @Override
  public boolean rises() {
    return gain >= 0 && steepness >= 0;
  }

  @Override
  public boolean admits(double lower, double upper) {
    return growth(lower) <= HIGHEST_EXPONENT;
  }

  /** A runtime subtracts 1 from the exponential, which cancels near zero. */
  @Override
  public double runtimeError(double lower, double upper) {
    double left = Math.abs(depth) * (1 + growth(lower)) * Math.exp(growth(lower));
    return RUNTIME * (left + Math.abs(gain) * Math.max(upper, 0)) + Float.MIN_NORMAL;
  }
}
