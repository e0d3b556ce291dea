package org.hexagondiff.relax;

import org.hexagondiff.kernel.Kernels;
import org.hexagondiff.kernel.linearize.Gbounds;
import org.hexagondiff.kernel.linearize.Lines;
import org.hexagondiff.kernel.linearize.Planes;
import org.hexagondiff.kernel.linearize.Slopes;
import org.hexagondiff.relax.envelope.Envelope;

/** What all but rectifiers share: lines and choices from an envelope, and planes from slopes. */
abstract class EnvelopeRelaxation implements Relaxation {
  final int slots;

  private final Envelope envelope;
  private final Slopes slopes;

  EnvelopeRelaxation(Envelope envelope, int slots) {
    this.slots = slots;
    this.envelope = envelope;
    slopes = Slopes.of(slots);
  }

  /** Fills the lines of both networks, and the slopes. */
  abstract void linesAndSlopes(Gbounds gbounds, Lines first, Lines second, Slopes slopes);

  /** Corrects the planes that the slopes gave, where slopes do not tell all. */
  void mendPlanes(Gbounds gbounds, Slopes slopes, Dbounds dbounds) {}

  @Override
  public void lines(double[] lower, double[] upper, Lines lines) {
    for (int i = 0; i < slots; i++) {
      double centre = (lower[i] + upper[i]) / 2;
      envelope.cover(lower[i], upper[i]);
      lines.least[i] = -envelope.most(-1);
      lines.most[i] = envelope.most(1);
      envelope.lowestAt(-1, centre);
      lines.lowerSlope[i] = -envelope.slope;
      lines.lowerIntercept[i] = -envelope.intercept;
      envelope.lowestAt(1, centre);
      lines.upperSlope[i] = envelope.slope;
      lines.upperIntercept[i] = envelope.intercept;
    }
  }

  @Override
  public final void linearize(Gbounds gbounds, Dbounds dbounds) {
    linesAndSlopes(gbounds, dbounds.first(), dbounds.second(), slopes);
    Planes planes = Kernels.planes();
    planes.fit(-1, gbounds, slopes, dbounds.lower(), slots);
    planes.fit(1, gbounds, slopes, dbounds.upper(), slots);
    mendPlanes(gbounds, slopes, dbounds);
    planes.weigh(-1, gbounds, dbounds.first(), dbounds.second(), dbounds.lower(), slots);
    planes.weigh(1, gbounds, dbounds.first(), dbounds.second(), dbounds.upper(), slots);
  }

  /**
   * The line that is best at the centre, and two more. These touch the parts of the range that it
   * does not span, at the points that leave the least distance to the nearest of the three.
   */
  @Override
  public final double choices(double lower, double upper, boolean above, double[] lines, int at) {
    double side = above ? 1 : -1;
    envelope.cover(lower, upper);
    envelope.lowestAt(side, (lower + upper) / 2);
    double before = envelope.left - lower;
    double after = upper - envelope.right;
    store(side, lines, at);
    double usualSlope = lines[at];
    if (before == 0 && after == 0) {
      store(side, lines, at + 2);
      store(side, lines, at + 4);
      return 0;
    }
    double one = lower + before / 3;
    double other = upper - after / 3;
    if (before == 0) {
      one = upper - 0.6 * after;
      other = upper - 0.2 * after;
    } else if (after == 0) {
      one = lower + 0.2 * before;
      other = lower + 0.6 * before;
    }
    envelope.lowestAt(side, one);
    store(side, lines, at + 2);
    envelope.lowestAt(side, other);
    store(side, lines, at + 4);
    order(lines, at);
    order(lines, at + 2);
    order(lines, at);
    return lines[at + 2] == usualSlope ? 0 : lines[at] == usualSlope ? -1 : 1;
  }

  private void store(double side, double[] lines, int at) {
    lines[at] = side * envelope.slope;
    lines[at + 1] = side * envelope.intercept;
  }

  /** Puts the line at {@code at} and the next in order of slope. */
  private static void order(double[] lines, int at) {
    if (lines[at] > lines[at + 2]) {
      for (int k = at; k < at + 2; k++) {
        double moved = lines[k];
        lines[k] = lines[k + 2];
        lines[k + 2] = moved;
      }
    }
  }
}
