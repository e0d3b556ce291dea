package org.hexagondiff.relax;

import org.hexagondiff.activation.elementary.Arc;
import org.hexagondiff.kernel.linearize.Gbounds;
import org.hexagondiff.kernel.linearize.Lines;
import org.hexagondiff.kernel.linearize.Plane;
import org.hexagondiff.kernel.linearize.Slopes;
import org.hexagondiff.kernel.simd.Slack;

/** Linearizes an arc, whose slopes say little near a root's zero and nothing across a pole. */
final class ArcRelaxation extends CurveRelaxation {
  /** While slopes differ by less than this factor, the planes that they give are the tighter. */
  private static final double UNEVEN = 4;

  private final Arc arc;

  ArcRelaxation(Arc arc, int slots) {
    super(arc, slots);
    this.arc = arc;
  }

  @Override
  void mendPlanes(Gbounds g, Slopes slopes, Dbounds dbounds) {
    for (int i = 0; i < slots; i++) {
      double lower = Math.min(g.lx[i], g.ly[i]);
      double upper = Math.max(g.ux[i], g.uy[i]);
      double least = Math.abs(slopes.least()[i]);
      double most = Math.abs(slopes.most()[i]);
      if (!arc.admits(lower, upper)) {
        Lines x = dbounds.first();
        Lines y = dbounds.second();
        dbounds.lower().setConstant(i, -gap(y.least[i], x.most[i]));
        dbounds.upper().setConstant(i, gap(x.least[i], y.most[i]));
      } else if (!(Math.max(least, most) < UNEVEN * Math.min(least, most))) {
        boolean rises = arc.risesAt(upper);
        double gain = arc.largestChange(lower, upper, rises ? g.ud[i] : -g.ld[i]);
        double loss = arc.largestChange(lower, upper, rises ? -g.ld[i] : g.ud[i]);
        offer(g, i, -1, loss, dbounds.lower());
        offer(g, i, 1, gain, dbounds.upper());
      }
    }
  }

  private static double gap(double from, double to) {
    return to - from + Slack.SHORT * (Math.abs(from) + Math.abs(to));
  }

  /** Takes a constant plane unless the one in place is finite and tighter at the centre. */
  private static void offer(Gbounds g, int i, double side, double size, Plane plane) {
    double centre =
        0.5 * (plane.onX[i] * (g.lx[i] + g.ux[i]) + plane.onY[i] * (g.ly[i] + g.uy[i]))
            + plane.intercept[i];
    if (!(Double.isFinite(centre) && side * centre <= size)) {
      plane.setConstant(i, side * size);
    }
  }
}
