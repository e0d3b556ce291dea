package org.hexagondiff.bound.stage;

import java.util.Arrays;
import org.hexagondiff.bound.rows.Range;
import org.hexagondiff.kernel.linearize.Gbounds;

/** The gbounds of one operand of a product, or of two twins. All slots have one beta. */
public final class FactorBounds extends StageBounds {
  /** Beta leaves 1 only if that leaves this share of the squared differences of the centres. */
  private static final double CLEARLY_NEARER = 0.01;

  public FactorBounds(Stage stage) {
    super(stage);
    Arrays.setAll(relaxed, slot -> slot);
    relaxedCount = stage.slots;
  }

  public double beta() {
    return gbounds.beta[0];
  }

  /**
   * Looks for a scale, which exporters put on either operand of attention or after it. Only a root
   * may, because snapshots keep only its betas.
   */
  public void chooseBeta(Range[] ranges) {
    if (!stage.isTwin()) {
      return;
    }
    double xx = 0;
    double xy = 0;
    double yy = 0;
    double dd = 0;
    Range first = ranges[stage.xInput];
    Range second = ranges[stage.yInput];
    for (int slot : needed) {
      if (stage.paired(slot)) {
        double x = first.lower[slot] + first.upper[slot];
        double y = second.lower[stage.yNeuron[slot]] + second.upper[stage.yNeuron[slot]];
        xx += x * x;
        xy += x * y;
        yy += y * y;
        dd += (y - x) * (y - x);
      }
    }
    double beta = xy / xx;
    boolean scaled = beta > 0x1p-30 && beta < 0x1p30 && Math.abs(beta - 1) > 0x1p-6;
    Arrays.fill(gbounds.beta, scaled && yy - beta * xy < CLEARLY_NEARER * dd ? beta : 1);
  }

  /** Gives every slot a difference and narrows the ranges; returns false if a hexagon is empty. */
  public boolean settle(Range[] ranges) {
    Gbounds g = gbounds;
    for (int slot = 0; slot < stage.slots; slot++) {
      if (g.lx[slot] > g.ux[slot] || g.ly[slot] > g.uy[slot] || !implyDifference(slot)) {
        return false;
      }
    }
    narrow(ranges);
    return true;
  }
}
