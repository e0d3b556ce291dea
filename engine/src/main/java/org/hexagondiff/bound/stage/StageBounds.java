package org.hexagondiff.bound.stage;

import java.util.Arrays;
import org.hexagondiff.bound.rows.Range;
import org.hexagondiff.kernel.linearize.Gbounds;

/** One stage's gbounds in the subproblem at hand. */
public class StageBounds {
  /** Beta leaves 1 only if that narrows the difference to this share. */
  private static final double CLEARLY_NARROWER = 0.9;

  public final Stage stage;
  public final Gbounds gbounds;

  /** Whether each slot's difference comes from rows, and not just from the two ranges. */
  public final boolean[] measured;

  /** The slots in which rows cannot pass through the layer as it is, in order. */
  public final int[] relaxed;

  public int relaxedCount;

  /**
   * Whether the ranges of a halved box owe much of their width to earlier gaps. Relaxations that
   * pass little of that on then beat those of least area.
   */
  public boolean wary;

  /** The slots that may get rows, in the stage's order. */
  public int[] needed;

  public StageBounds(Stage stage) {
    this.stage = stage;
    needed = stage.order;
    gbounds = new Gbounds(stage.slots);
    measured = new boolean[stage.slots];
    relaxed = new int[stage.slots];
  }

  /** Whether a neuron that is never positive is dead. */
  public boolean dropsNegatives() {
    return false;
  }

  /** Forgets everything, for a box that has no parent. A missing neuron keeps the range [0, 0]. */
  public void reset() {
    Arrays.fill(gbounds.lx, 0, stage.xSize, Double.NEGATIVE_INFINITY);
    Arrays.fill(gbounds.ux, 0, stage.xSize, Double.POSITIVE_INFINITY);
    for (int slot : stage.ySlot) {
      gbounds.ly[slot] = Double.NEGATIVE_INFINITY;
      gbounds.uy[slot] = Double.POSITIVE_INFINITY;
    }
    Arrays.fill(gbounds.beta, 1);
    Arrays.fill(measured, false);
  }

  /** Whether a range leaves a gap between the activation and its lines. */
  private boolean unstable(double lower, double upper) {
    return stage.kinked ? lower < 0 && upper > 0 : lower < upper;
  }

  public boolean xUnstable(int slot) {
    return unstable(gbounds.lx[slot], gbounds.ux[slot]);
  }

  public boolean yUnstable(int slot) {
    return unstable(gbounds.ly[slot], gbounds.uy[slot]);
  }

  public boolean needsDifference(int slot) {
    return stage.paired(slot) && (xUnstable(slot) || yUnstable(slot));
  }

  /** 1 if either neuron of a slot is unstable, or else 0. That is random, so it takes no branch. */
  public int unstable(int slot) {
    Gbounds g = gbounds;
    if (stage.kinked) {
      return (negative(g.lx[slot]) & negative(-g.ux[slot]))
          | (negative(g.ly[slot]) & negative(-g.uy[slot]));
    }
    return negative(g.lx[slot] - g.ux[slot]) | negative(g.ly[slot] - g.uy[slot]);
  }

  /** 1 below zero, or else 0. Adding zero takes the sign off a negative zero. */
  static int negative(double value) {
    return (int) (Double.doubleToRawLongBits(value + 0.0) >>> 63);
  }

  /** Lists the needed slots with an unstable neuron, and returns their number. */
  public int listUnstable(int[] slots) {
    int count = 0;
    for (int slot : needed) {
      slots[count] = slot;
      count += unstable(slot);
    }
    return count;
  }

  public int countUnstable() {
    int count = 0;
    for (int slot = 0; slot < stage.slots; slot++) {
      count += unstable(slot);
    }
    return count;
  }

  /**
   * Cuts the gbounds down to the ranges of the stage's inputs, and returns false if one is empty.
   */
  public boolean intersect(Range[] ranges) {
    boolean possible = true;
    Range x = ranges[stage.xInput];
    for (int slot = 0; slot < stage.xSize; slot++) {
      possible &= intersect(gbounds.lx, gbounds.ux, slot, x, slot);
    }
    for (int neuron = 0; neuron < stage.ySlot.length; neuron++) {
      possible &=
          intersect(gbounds.ly, gbounds.uy, stage.ySlot[neuron], ranges[stage.yInput], neuron);
    }
    return possible;
  }

  private static boolean intersect(
      double[] lower, double[] upper, int slot, Range range, int neuron) {
    double low = Math.max(range.lower[neuron], lower[slot]);
    double high = Math.min(range.upper[neuron], upper[slot]);
    lower[slot] = low;
    upper[slot] = high;
    return low <= high;
  }

  /**
   * Takes over the hexagons of an earlier stage with the same slots, and returns whether they leave
   * nothing for rows to find.
   */
  public boolean adopt(StageBounds earlier) {
    Gbounds g = gbounds;
    Gbounds known = earlier.gbounds;
    boolean all = true;
    for (int slot : needed) {
      if (earlier.measured[slot] && known.beta[slot] == g.beta[slot]) {
        startMeasuring(slot);
        g.ld[slot] = Math.max(g.ld[slot], known.ld[slot]);
        g.ud[slot] = Math.min(g.ud[slot], known.ud[slot]);
      } else {
        all &= !needsDifference(slot);
      }
    }
    return all;
  }

  /** Tightens each hexagon's sides by each other, and returns false if one is empty. */
  public boolean tighten() {
    for (int slot = 0; stage.isTwin() && slot < stage.xSize; slot++) {
      if (measured[slot] && !gbounds.tighten(slot)) {
        return false;
      }
    }
    return true;
  }

  private void forgetDifference(int slot) {
    gbounds.ld[slot] = Double.NEGATIVE_INFINITY;
    gbounds.ud[slot] = Double.POSITIVE_INFINITY;
  }

  /** Gives a slot that no rows measure the difference of its ranges; false if it is empty. */
  boolean implyDifference(int slot) {
    if (!stage.isTwin() || measured[slot]) {
      return true;
    }
    forgetDifference(slot);
    return gbounds.tighten(slot);
  }

  /** Makes a slot's difference one that is measured, and so no longer stale. */
  public void startMeasuring(int slot) {
    if (!measured[slot]) {
      forgetDifference(slot);
      measured[slot] = true;
    }
  }

  /** The ratio of a measured slot's widths if that beta could narrow its difference, or NaN. */
  public double promisingRatio(int slot) {
    Gbounds g = gbounds;
    double xWidth = g.ux[slot] - g.lx[slot];
    double yWidth = g.uy[slot] - g.ly[slot];
    double ratio = yWidth / xWidth;
    boolean promising =
        xUnstable(slot)
            && yUnstable(slot)
            && ratio > 0x1p-60
            && ratio < 0x1p60
            && Math.abs(yWidth - g.beta[slot] * xWidth) > 0.25 * (g.ud[slot] - g.ld[slot]);
    return promising ? ratio : Double.NaN;
  }

  /** Takes another beta with the sides of its difference, if those are clearly narrower. */
  public void offerRatio(int slot, double ratio, double lower, double upper) {
    Gbounds g = gbounds;
    if (upper - lower < CLEARLY_NARROWER * (g.ud[slot] - g.ld[slot])) {
      g.beta[slot] = ratio;
      g.ld[slot] = lower;
      g.ud[slot] = upper;
    }
  }

  /** Narrows the ranges of the stage's tensors to the gbounds. */
  void narrow(Range[] ranges) {
    System.arraycopy(gbounds.lx, 0, ranges[stage.xInput].lower, 0, stage.xSize);
    System.arraycopy(gbounds.ux, 0, ranges[stage.xInput].upper, 0, stage.xSize);
    for (int neuron = 0; neuron < stage.ySlot.length; neuron++) {
      ranges[stage.yInput].lower[neuron] = gbounds.ly[stage.ySlot[neuron]];
      ranges[stage.yInput].upper[neuron] = gbounds.uy[stage.ySlot[neuron]];
    }
  }
}
