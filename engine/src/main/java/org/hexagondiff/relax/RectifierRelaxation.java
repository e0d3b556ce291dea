package org.hexagondiff.relax;

import org.hexagondiff.kernel.Slack;

/** Linearizes a rectifier, which is convex for a leak below 1 and concave above. */
final class RectifierRelaxation implements Relaxation {
  private final double leak;
  private final int slots;

  RectifierRelaxation(double leak, int slots) {
    this.leak = leak;
    this.slots = slots;
  }

  @Override
  public void lines(double[] lower, double[] upper, Lines lines) {
    boolean convex = leak <= 1;
    double[] chordSlope = convex ? lines.upperSlope : lines.lowerSlope;
    double[] chordIntercept = convex ? lines.upperIntercept : lines.lowerIntercept;
    double[] armSlope = convex ? lines.lowerSlope : lines.upperSlope;
    double[] armIntercept = convex ? lines.lowerIntercept : lines.upperIntercept;
    for (int i = 0; i < slots; i++) {
      double l = lower[i];
      double u = upper[i];
      boolean stable = l >= 0 || u <= 0;
      armSlope[i] = u > -l ? 1 : leak;
      armIntercept[i] = 0;
      chordSlope[i] = stable ? armSlope[i] : chordSlope(l, u);
      chordIntercept[i] = stable ? 0 : chordIntercept(chordSlope[i], l, u);
      double atL = l < 0 ? leak * l : l;
      double atU = u < 0 ? leak * u : u;
      double error = l < 0 && leak != 0 ? Slack.SHORT * Math.abs(atL) + Slack.UNDERFLOW : 0;
      lines.least[i] = Math.min(Math.min(atL, atU), stable ? atL : 0) - error;
      lines.most[i] = Math.max(atL, atU) + error;
    }
  }

  private double chordSlope(double l, double u) {
    return leak + (1 - leak) * (u / (u - l));
  }

  private double chordIntercept(double slope, double l, double u) {
    double size = Math.max(Math.abs((leak - slope) * l), Math.abs((1 - slope) * u));
    return Math.copySign(size * (1 + Slack.SHORT) + Slack.UNDERFLOW, 1 - leak);
  }

  @Override
  public void linearize(Gbounds g, Dbounds dbounds) {
    lines(g.lx, g.ux, dbounds.first());
    lines(g.ly, g.uy, dbounds.second());
    for (int i = 0; i < slots; i++) {
      double left = g.lx[i] >= 0 && g.ly[i] >= 0 ? 1 : leak;
      double right = g.ux[i] <= 0 && g.uy[i] <= 0 ? left : 1;
      Planes.fill(Math.min(left, right), Math.max(left, right), g, dbounds, i);
    }
  }

  @Override
  public double choices(double lower, double upper, boolean above, double[] lines, int at) {
    boolean stable = lower >= 0 || upper <= 0;
    double arm = upper > -lower ? 1 : leak;
    if (stable || above == (leak <= 1)) {
      double slope = stable ? arm : chordSlope(lower, upper);
      double intercept = stable ? 0 : chordIntercept(slope, lower, upper);
      for (int k = at; k < at + 6; k += 2) {
        lines[k] = slope;
        lines[k + 1] = intercept;
      }
      return 0;
    }
    lines[at] = Math.min(leak, 1);
    lines[at + 2] = (leak + 1) / 2;
    lines[at + 4] = Math.max(leak, 1);
    lines[at + 1] = 0;
    lines[at + 3] = 0;
    lines[at + 5] = 0;
    return arm == lines[at] ? -1 : 1;
  }
}
