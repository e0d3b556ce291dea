package org.hexagondiff.activation.elementary;

import org.hexagondiff.activation.curve.Curve;

/**
 * A curve that is monotone, and convex or concave, on every range that it admits. Its slope may be
 * infinite at an end of its domain, and it may be constant below a {@link #cut}.
 */
public abstract class Arc extends Curve {
  /** Values and slopes that are admitted stay below this, but for a root's slope near zero. */
  static final double LARGEST = 1e140;

  Arc(String name, boolean startsConvex, double[] bends, double... constants) {
    super(name, startsConvex, bends, constants);
  }

  /** The function keeps its value at this point for all smaller inputs. */
  public double cut() {
    return Double.NEGATIVE_INFINITY;
  }

  /** Whether the function rises on the admitted ranges that hold {@code x}. */
  public boolean risesAt(double x) {
    return true;
  }

  @Override
  public double derivativeError(double x) {
    return ROUNDING * Math.abs(derivativeWithin(pieceAt(x), x)) + Double.MIN_NORMAL;
  }

  @Override
  public double valueError(double x) {
    return ROUNDING / 8 * Math.abs(value(x)) + Double.MIN_NORMAL;
  }

  @Override
  public final double greatestSlope(double lower, double upper, double side) {
    if (upper <= cut()) {
      return 0;
    }
    double from = Math.max(lower, cut());
    int piece = pieceAt(from);
    double x = isConcave(piece, side) ? from : upper;
    double slope = side * derivativeWithin(piece, x);
    // The only infinite slope is a root's at zero, and the other side's limit is then 0.
    double greatest = slope == Double.NEGATIVE_INFINITY ? 0 : slope + derivativeError(x);
    return lower < from ? Math.max(greatest, 0) : greatest;
  }

  @Override
  public final double spread(double lower, double upper) {
    if (!admits(lower, upper)) {
      return Double.POSITIVE_INFINITY;
    }
    return lower == upper ? 0 : Math.min(super.spread(lower, upper), apart(lower, upper));
  }

  /** A limit on the change over any part of an admitted range that is at most so long. */
  public final double largestChange(double lower, double upper, double length) {
    if (length <= 0) {
      return 0;
    }
    double from = Math.max(lower, cut());
    double to = Math.max(upper, cut());
    return Math.max(
        apart(from, Math.min(to, Math.nextUp(from + length))),
        apart(Math.max(from, Math.nextDown(to - length)), to));
  }

  private double apart(double a, double b) {
    return (Math.abs(value(b) - value(a)) + valueError(a) + valueError(b)) * (1 + ROUNDING);
  }
}
