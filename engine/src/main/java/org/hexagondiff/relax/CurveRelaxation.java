package org.hexagondiff.relax;

import org.hexagondiff.activation.curve.Curve;
import org.hexagondiff.kernel.linearize.Gbounds;
import org.hexagondiff.kernel.linearize.Lines;
import org.hexagondiff.kernel.linearize.Slopes;
import org.hexagondiff.kernel.simd.Slack;
import org.hexagondiff.relax.envelope.Envelope;

/** Linearizes any {@link Curve}, finding its lines and slopes a slot at a time. */
class CurveRelaxation extends EnvelopeRelaxation {
  /** The chord of the derivative over a narrower range is noise. */
  private static final double NARROW = 0x1p-40;

  private static final int MOST_STEPS = 16;

  private final Curve curve;

  CurveRelaxation(Curve curve, int slots) {
    super(Envelope.of(curve), slots);
    this.curve = curve;
  }

  @Override
  final void linesAndSlopes(Gbounds gbounds, Lines first, Lines second, Slopes slopes) {
    lines(gbounds.lx, gbounds.ux, first);
    lines(gbounds.ly, gbounds.uy, second);
    for (int i = 0; i < slots; i++) {
      double lower = Math.min(gbounds.lx[i], gbounds.ly[i]);
      double upper = Math.max(gbounds.ux[i], gbounds.uy[i]);
      slopes.setRange(
          i, -curve.greatestSlope(lower, upper, -1), curve.greatestSlope(lower, upper, 1));
      boolean canLean = gbounds.ld[i] > 0 || gbounds.ud[i] < 0;
      if (canLean && upper - lower > NARROW) {
        findTrend(lower, upper, slopes, i);
      }
    }
  }

  /** Samples the derivative against its chord. The third derivative bounds it between samples. */
  private void findTrend(double lower, double upper, Slopes slopes, int slot) {
    double limit = curve.thirdDerivativeLimit(lower, upper);
    if (limit == Double.POSITIVE_INFINITY) {
      return;
    }
    double width = upper - lower;
    double trend = (curve.derivative(upper) - curve.derivative(lower)) / width;
    int steps = (int) Math.min(3 + 2 * width, MOST_STEPS);
    double below = Double.POSITIVE_INFINITY;
    double above = Double.NEGATIVE_INFINITY;
    double longest = 0;
    double previous = lower;
    for (int step = 0; step <= steps; step++) {
      double x = step == steps ? upper : lower + width * step / steps;
      double slope = curve.derivative(x);
      double error =
          curve.derivativeError(x) + Slack.SHORT * (Math.abs(slope) + Math.abs(trend * x));
      below = Math.min(below, slope - trend * x - error);
      above = Math.max(above, slope - trend * x + error);
      longest = Math.max(longest, x - previous);
      previous = x;
    }
    double between = limit * longest * longest * (0.125 + Slack.SHORT);
    slopes.trend()[slot] = trend;
    slopes.below()[slot] = below - between;
    slopes.above()[slot] = above + between;
  }
}
