package org.hexagondiff.relax;

import org.hexagondiff.kernel.Slack;

/** The difference planes that follow from a range of slopes. */
final class Planes {
  private Planes() {}

  /** Fills both planes of a slot whose lines are ready. */
  static void fill(double least, double most, Gbounds g, Dbounds dbounds, int i) {
    double rise = Math.max(g.ud[i], 0);
    double fall = Math.max(-g.ld[i], 0);
    double share = rise > 0 ? rise / (rise + fall) : 0;
    double beta = g.beta[i];
    double reach = beta * Math.max(-g.lx[i], g.ux[i]) + rise + fall;
    double steepest = Math.max(-least, most);
    double error = 2 * Slack.SHORT * steepest * reach + Slack.UNDERFLOW;
    double gap = (most - least) * share * fall + error;
    Plane upper = dbounds.upper();
    Plane lower = dbounds.lower();
    upper.onY[i] = least + (most - least) * share;
    lower.onY[i] = most - (most - least) * share;
    upper.onX[i] = -beta * upper.onY[i];
    lower.onX[i] = -beta * lower.onY[i];
    upper.intercept[i] = gap;
    lower.intercept[i] = -gap;

    double x = (g.lx[i] + g.ux[i]) / 2;
    double y = (g.ly[i] + g.uy[i]) / 2;
    Lines first = dbounds.first();
    Lines second = dbounds.second();
    double above =
        second.upperSlope[i] * y
            + second.upperIntercept[i]
            - beta * (first.lowerSlope[i] * x + first.lowerIntercept[i]);
    double below =
        second.lowerSlope[i] * y
            + second.lowerIntercept[i]
            - beta * (first.upperSlope[i] * x + first.upperIntercept[i]);
    upper.weight[i] = upper.onX[i] * x + upper.onY[i] * y + gap < above ? 1 : 0;
    lower.weight[i] = lower.onX[i] * x + lower.onY[i] * y - gap > below ? 1 : 0;
  }
}
