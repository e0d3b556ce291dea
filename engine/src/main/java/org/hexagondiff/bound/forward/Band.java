package org.hexagondiff.bound.forward;

import static org.hexagondiff.bound.rows.Range.magnitude;

import org.hexagondiff.bound.rows.Rounding;
import org.hexagondiff.bound.stage.ActivationBounds;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.kernel.linearize.Gbounds;
import org.hexagondiff.kernel.linearize.Lines;
import org.hexagondiff.kernel.linearize.Plane;
import org.hexagondiff.kernel.linearize.Rectifiers;
import org.hexagondiff.kernel.simd.Slack;

/**
 * A dbound with parallel sides: in exact arithmetic, what it bounds is within {@code gap} of {@code
 * onX * x + onY * y + middle}.
 */
final class Band {
  double onX;
  double onY;
  double middle;
  double gap;

  /** Becomes the band around {@code f(x)}, or around {@code f(y)}. */
  void aroundOne(ActivationBounds bounds, int slot, boolean second) {
    Gbounds g = bounds.gbounds;
    double lower = second ? g.ly[slot] : g.lx[slot];
    double upper = second ? g.uy[slot] : g.ux[slot];
    double slope =
        bounds.activation instanceof Rectifier rectifier
            ? aroundKink(rectifier.leak(), lower, upper)
            : aroundLines(
                second ? bounds.dbounds.second() : bounds.dbounds.first(), slot, lower, upper);
    onX = second ? 0 : slope;
    onY = second ? slope : 0;
  }

  /** The chord, and its parallel through the kink. */
  private double aroundKink(double leak, double lower, double upper) {
    if (lower >= 0 || upper <= 0) {
      middle = 0;
      gap = 0;
      return upper <= 0 ? leak : 1;
    }
    double slope = Rectifiers.chordSlope(leak, lower, upper);
    double left = (leak - slope) * lower;
    double right = (1 - slope) * upper;
    span(
        Math.min(0, Math.min(left, right)),
        Math.max(0, Math.max(left, right)),
        Math.abs(left) + Math.abs(right));
    return slope;
  }

  /** Becomes the band around a slot's lines, and returns its slope. */
  double aroundLines(Lines lines, int slot, double lower, double upper) {
    double slope = 0.5 * (lines.lowerSlope[slot] + lines.upperSlope[slot]);
    double below = lines.lowerSlope[slot] - slope;
    double above = lines.upperSlope[slot] - slope;
    span(
        Math.min(below * lower, below * upper) + lines.lowerIntercept[slot],
        Math.max(above * lower, above * upper) + lines.upperIntercept[slot],
        (Math.abs(below) + Math.abs(above)) * magnitude(lower, upper)
            + Math.abs(lines.lowerIntercept[slot])
            + Math.abs(lines.upperIntercept[slot]));
    if (2 * gap < lines.most[slot] - lines.least[slot]) {
      return slope;
    }
    span(lines.least[slot], lines.most[slot], magnitude(lines.least[slot], lines.most[slot]));
    return 0;
  }

  /** Becomes the band around {@code f(y) - beta * f(x)}, midway between the two planes. */
  void aroundDifference(ActivationBounds bounds, int slot) {
    Plane lower = bounds.dbounds.lower();
    Plane upper = bounds.dbounds.upper();
    Gbounds g = bounds.gbounds;
    onX = 0.5 * (lower.onX[slot] + upper.onX[slot]);
    onY = 0.5 * (lower.onY[slot] + upper.onY[slot]);
    double slopesOnY = Math.abs(lower.onY[slot]) + Math.abs(upper.onY[slot]);
    double slopesOnX =
        Math.abs(lower.onX[slot]) + Math.abs(upper.onX[slot]) + g.beta[slot] * slopesOnY;
    span(
        -most(g, slot, onX - lower.onX[slot], onY - lower.onY[slot]) + lower.intercept[slot],
        most(g, slot, upper.onX[slot] - onX, upper.onY[slot] - onY) + upper.intercept[slot],
        2 * slopesOnX * magnitude(g.lx[slot], g.ux[slot])
            + 2 * slopesOnY * magnitude(g.ld[slot], g.ud[slot])
            + Math.abs(lower.intercept[slot])
            + Math.abs(upper.intercept[slot]));
  }

  /** The most that {@code a * x + b * y} is in a hexagon, as a sum over x and the difference. */
  private static double most(Gbounds g, int slot, double a, double b) {
    double along = a + g.beta[slot] * b;
    return Math.max(along * g.lx[slot], along * g.ux[slot])
        + Math.max(b * g.ld[slot], b * g.ud[slot]);
  }

  /** Sets the middle and the gap from two sides, each a few roundings of terms of this size. */
  private void span(double least, double most, double size) {
    middle = 0.5 * (least + most);
    gap = 0.5 * (most - least) + 4 * Slack.SHORT * size + Rounding.UNDERFLOW;
  }
}
