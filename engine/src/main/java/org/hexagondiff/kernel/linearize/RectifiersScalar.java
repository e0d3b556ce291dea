package org.hexagondiff.kernel.linearize;

import org.hexagondiff.kernel.simd.Slack;

/** A rectifier is {@code leak * x + (1 - leak) * relu(x)}, so a leak above 1 swaps its sides. */
public final class RectifiersScalar implements Rectifiers {
  @Override
  public void lines(double leak, double[] lower, double[] upper, Lines lines, int length) {
    boolean convex = leak <= 1;
    double[] chordSlope = convex ? lines.upperSlope : lines.lowerSlope;
    double[] chordIntercept = convex ? lines.upperIntercept : lines.lowerIntercept;
    double[] armSlope = convex ? lines.lowerSlope : lines.upperSlope;
    double[] armIntercept = convex ? lines.lowerIntercept : lines.upperIntercept;
    double moreLeak = leak + Slack.SHORT * Math.abs(leak);
    double lessLeak = leak - Slack.SHORT * Math.abs(leak);
    double underflow = leak == 0 ? 0 : Slack.UNDERFLOW;
    for (int i = 0; i < length; i++) {
      double l = lower[i];
      double u = upper[i];
      double slope = Rectifiers.armSlope(leak, l, u);
      double intercept = 0;
      armSlope[i] = slope;
      armIntercept[i] = 0;
      if (l < 0 && u > 0) {
        slope = Rectifiers.chordSlope(leak, l, u);
        intercept = Rectifiers.chordIntercept(leak, slope, l, u);
      }
      chordSlope[i] = slope;
      chordIntercept[i] = intercept;

      double lowest = leak >= 0 ? l : Math.max(l, Math.min(u, 0));
      double most = u < 0 ? lessLeak * u + underflow : u;
      lines.least[i] = lowest < 0 ? moreLeak * lowest + (0 - underflow) : lowest;
      lines.most[i] = leak < 0 && l < 0 ? Math.max(most, lessLeak * l + underflow) : most;
    }
  }

  @Override
  public void planes(double leak, Gbounds sides, Plane lower, Plane upper, int length) {
    Plane above = leak <= 1 ? upper : lower;
    Plane below = leak <= 1 ? lower : upper;
    double kink = 1 - leak;
    double relative = Math.copySign(4 * Slack.SHORT * (1 + Math.abs(leak)), kink);
    double underflow = Math.copySign(2 * Slack.UNDERFLOW * (1 + Math.abs(leak)), kink);
    for (int i = 0; i < length; i++) {
      double lx = sides.lx[i];
      double ux = sides.ux[i];
      double ly = sides.ly[i];
      double uy = sides.uy[i];
      double beta = sides.beta[i];
      double rise = sides.ud[i] + Math.abs(sides.ud[i]);
      double fall = Math.abs(sides.ld[i]) - sides.ld[i];
      // Both are doubled, which saves a branch.
      double span = rise + fall;
      double share = rise / (span + Slack.UNDERFLOW);
      double doubleGap = share * fall;
      double reach = beta * (Math.abs(lx) + Math.abs(ux)) + span;
      double intercept = 0.5 * kink * doubleGap + (relative * reach + underflow);
      double aboveSlope = leak + kink * share;
      double belowSlope = 1 - kink * share;
      above.onY[i] = aboveSlope;
      above.onX[i] = -beta * aboveSlope;
      above.intercept[i] = intercept;
      below.onY[i] = belowSlope;
      below.onX[i] = -beta * belowSlope;
      below.intercept[i] = -intercept;

      boolean aboveWins = false;
      boolean belowWins = false;
      if (lx < 0 && ux > 0 && ly < 0 && uy > 0) {
        // ReLU's planes against its lines, at twice the centre. The leak adds the same to both.
        double z = beta * (lx + ux);
        double y = ly + uy;
        double plane = share * (y - z) + doubleGap;
        aboveWins = plane < uy - 0.5 * (z + Math.abs(z));
        belowWins = plane < 0.5 * (y - Math.abs(y)) - beta * lx;
      }
      above.weight[i] = aboveWins ? 1 : 0;
      below.weight[i] = belowWins ? 1 : 0;
    }
  }
}
