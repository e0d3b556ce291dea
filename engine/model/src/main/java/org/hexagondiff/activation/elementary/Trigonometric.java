package org.hexagondiff.activation.elementary;

import org.hexagondiff.activation.curve.Curve;

/**
 * The circular and hyperbolic functions that bend at zero or not at all. Each is admitted on one
 * range around zero, which for the tangent is its middle branch.
 */
public final class Trigonometric extends Curve {
  private static final double BELOW_ONE = 1 - 0x1p-53;

  /** A function, with how it starts and how far from zero it is admitted. */
  public enum Kind {
    TAN("Tan", false, Math.PI / 2),
    ASIN("Asin", false, BELOW_ONE),
    ACOS("Acos", true, BELOW_ONE),
    ATAN("Atan", true, Double.POSITIVE_INFINITY),
    SINH("Sinh", false, 322),
    COSH("Cosh", true, 322),
    ASINH("Asinh", true, Double.POSITIVE_INFINITY),
    ATANH("Atanh", false, BELOW_ONE);

    private final String title;
    private final boolean startsConvex;
    private final double reach;

    Kind(String title, boolean startsConvex, double reach) {
      this.title = title;
      this.startsConvex = startsConvex;
      this.reach = reach;
    }
  }

  private final Kind kind;

  public Trigonometric(Kind kind) {
    super(kind.title, kind.startsConvex, kind == Kind.COSH ? new double[0] : new double[] {0});
    this.kind = kind;
  }

  @Override
  public double value(double x) {
    double size = Math.abs(x);
    return switch (kind) {
      case TAN -> Math.tan(x);
      case ASIN -> Math.asin(x);
      case ACOS -> Math.acos(x);
      case ATAN -> Math.atan(x);
      case SINH -> Math.sinh(x);
      case COSH -> Math.cosh(x);
      case ASINH -> Math.copySign(Math.log1p(size + size * (size / (1 + Math.hypot(1, x)))), x);
      case ATANH -> Math.copySign(0.5 * Math.log1p(2 * size / (1 - size)), x);
    };
  }

  @Override
  public double derivative(double x) {
    return switch (kind) {
      case TAN -> 1 / Math.pow(Math.cos(x), 2);
      case ASIN -> 1 / Math.sqrt((1 - x) * (1 + x));
      case ACOS -> -1 / Math.sqrt((1 - x) * (1 + x));
      case ATAN -> 1 / (1 + x * x);
      case SINH -> Math.cosh(x);
      case COSH -> Math.sinh(x);
      case ASINH -> 1 / Math.hypot(1, x);
      case ATANH -> 1 / ((1 - x) * (1 + x));
    };
  }

  @Override
  public double valueError(double x) {
    return ROUNDING / 4 * Math.abs(value(x)) + Double.MIN_NORMAL;
  }

  /** Slopes above 1 grow with the distance from zero, so a range's ends have the largest error. */
  @Override
  public double derivativeError(double x) {
    return ROUNDING * Math.max(1, Math.abs(derivative(x)));
  }

  @Override
  public double thirdDerivativeLimit(double lower, double upper) {
    double slope = 1.001 * Math.abs(derivative(Math.max(-lower, upper)));
    return switch (kind) {
      case TAN -> 6 * slope * slope;
      case ASIN, ACOS -> 3 * Math.pow(slope, 5);
      case ATAN -> 2;
      case SINH, COSH -> slope;
      case ASINH -> 1;
      case ATANH -> 8 * Math.pow(slope, 3);
    };
  }

  @Override
  public boolean rises() {
    return kind != Kind.ACOS && kind != Kind.COSH;
  }

  @Override
  public boolean admits(double lower, double upper) {
    return within(kind.reach, lower, upper);
  }

  /** The tangent magnifies the rounding of its reduced argument. */
  @Override
  public double runtimeError(double lower, double upper) {
    double size = sizeAtEnds(lower, upper);
    return RUNTIME * (1 + (kind == Kind.TAN ? size * size : size));
  }
}
