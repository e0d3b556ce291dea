package org.hexagondiff.relax;

/** Linearizes any {@link Curve}, a slot at a time. */
final class CurveRelaxation implements Relaxation {
  private final Curve curve;
  private final int slots;
  private final Envelope envelope;

  CurveRelaxation(Curve curve, int slots) {
    this.curve = curve;
    this.slots = slots;
    envelope = new Envelope(curve);
  }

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
  public void linearize(Gbounds g, Dbounds dbounds) {
    lines(g.lx, g.ux, dbounds.first());
    lines(g.ly, g.uy, dbounds.second());
    for (int i = 0; i < slots; i++) {
      double lower = Math.min(g.lx[i], g.ly[i]);
      double upper = Math.max(g.ux[i], g.uy[i]);
      double least = -curve.greatestSlope(lower, upper, -1);
      Planes.fill(least, curve.greatestSlope(lower, upper, 1), g, dbounds, i);
    }
  }

  /**
   * The line that is best at the centre, and two more. These touch the parts of the range that it
   * does not span, at the points that leave the least distance to the nearest of the three.
   */
  @Override
  public double choices(double lower, double upper, boolean above, double[] lines, int at) {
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
