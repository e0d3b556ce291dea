package org.hexagondiff.activation.elementary;

import org.jspecify.annotations.Nullable;

/**
 * A power whose exponent is negative or no whole number. That of a variance is {@code (max(x, 0) +
 * epsilon)^exponent}.
 */
public final class Power extends Arc {
  private final double exponent;
  private final double cut;
  private final double epsilon;

  /** Whether there is a branch to the left of zero. */
  private final boolean whole;

  /** The sizes of the base that are admitted. */
  private final double smallest;

  private final double largest;

  private Power(String name, double exponent, double cut, double epsilon, double... constants) {
    super(name, startsConvex(exponent), bends(exponent), constants);
    this.exponent = exponent;
    this.cut = cut;
    this.epsilon = epsilon;
    whole = exponent == Math.rint(exponent);
    smallest = exponent < 0 ? Math.pow(LARGEST, 1 / (exponent - 1)) : 0;
    largest = exponent > 1 ? Math.pow(LARGEST, 1 / exponent) : Double.POSITIVE_INFINITY;
  }

  public static Power of(double exponent) {
    double uncut = Double.NEGATIVE_INFINITY;
    if (Math.abs(exponent) == 0.5) {
      return new Power(exponent > 0 ? "Sqrt" : "InverseSqrt", exponent, uncut, 0);
    }
    return new Power(exponent == -1 ? "Reciprocal" : "Pow", exponent, uncut, 0, exponent);
  }

  /** For an exponent of 1/2 or -1/2. */
  public static Power ofVariance(double exponent, double epsilon) {
    return new Power(exponent > 0 ? "Sqrt" : "InverseSqrt", exponent, 0, epsilon, epsilon);
  }

  /** {@code 1 / max(x, least)}, for a positive least. */
  public static Power ofAtLeast(double least) {
    return new Power("Reciprocal", -1, least, 0, -1, least);
  }

  private static boolean startsConvex(double exponent) {
    return exponent % 2 != -1 && (exponent < 0 || exponent > 1);
  }

  private static double[] bends(double exponent) {
    return exponent % 2 == -1 ? new double[] {0} : new double[0];
  }

  private double base(double x) {
    return Math.max(x, cut) + epsilon;
  }

  @Override
  public double cut() {
    return cut;
  }

  @Override
  public double value(double x) {
    double base = base(x);
    if (isSquareRoot()) {
      return exponent > 0 ? Math.sqrt(base) : 1 / Math.sqrt(base);
    }
    return exponent == -1 ? 1 / base : Math.pow(base, exponent);
  }

  @Override
  public double valueError(double x) {
    return exponent > 0 && base(x) == 0 ? 0 : super.valueError(x);
  }

  /** At a root's zero this is 0, so that gradients stay finite. */
  @Override
  public double derivative(double x) {
    return x < cut || base(x) == 0 ? 0 : derivativeWithin(0, x);
  }

  /** Dividing the value by the base saves a rounded exponent, unless the value underflows. */
  @Override
  public double derivativeWithin(int piece, double x) {
    if (exponent > 1) {
      return exponent * Math.pow(x, exponent - 1);
    }
    double base = base(x);
    if (base == 0) {
      return exponent / 0.0;
    }
    double value = value(x);
    boolean underflows = exponent > 0 && value < Double.MIN_NORMAL;
    return underflows ? Double.POSITIVE_INFINITY : exponent * (value / base);
  }

  @Override
  public boolean risesAt(double x) {
    return exponent > 0 || (x < 0 && exponent % 2 == 0);
  }

  @Override
  public boolean admits(double lower, double upper) {
    return (base(lower) >= smallest && upper <= largest) || (whole && upper <= -smallest);
  }

  /** The margin covers a rounded exponent. */
  @Override
  public double thirdDerivativeLimit(double lower, double upper) {
    if (lower <= cut) {
      return Double.POSITIVE_INFINITY;
    }
    double base = Math.abs(base((exponent < 3) == (upper > 0) ? lower : upper));
    double factor = Math.abs(exponent * (exponent - 1) * (exponent - 2));
    return 1.001 * factor * (Math.pow(base, exponent - 3) + Double.MIN_NORMAL);
  }

  /** For the root of a variance its reciprocal, and otherwise null. */
  public @Nullable Power inverseDeviation() {
    return cut == 0 && exponent > 0 ? ofVariance(-exponent, epsilon) : null;
  }

  public boolean isInverseDeviation() {
    return cut == 0 && exponent < 0;
  }

  /** Whether this is the square root or its reciprocal. */
  public boolean isSquareRoot() {
    return Math.abs(exponent) == 0.5;
  }

  /** A limit on how far such a root moves if its base is off by so much, from {@code lower} on. */
  public double changeOfRoot(double lower, double error) {
    double share = error / base(lower);
    return share < 0.5 ? share * value(lower) : Double.POSITIVE_INFINITY;
  }

  /** A runtime may take a subnormal base for zero. */
  @Override
  public double runtimeError(double lower, double upper) {
    double error = RUNTIME * Math.max(1, Math.abs(exponent)) * sizeAtEnds(lower, upper);
    if (base(lower) < Float.MIN_NORMAL && base(upper) > -Float.MIN_NORMAL) {
      error += exponent > 0 ? Math.pow(Float.MIN_NORMAL, exponent) : Double.POSITIVE_INFINITY;
    }
    return error + Float.MIN_NORMAL;
  }
}
