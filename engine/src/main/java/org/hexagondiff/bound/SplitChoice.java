package org.hexagondiff.bound;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The most promising neuron to split, among those offered since {@link #clear}. */
public final class SplitChoice {
  /**
   * An early split also tightens the stages after it, so each counts this much less than the last.
   */
  private static final double STAGE_DISCOUNT = 0.5;

  private @Nullable StageBounds bounds;
  private int slot;
  private Split.Axis axis = Split.Axis.X;
  private double point;
  private double scale;
  private double best;

  private double totalGap;

  void clear() {
    bounds = null;
    best = 0;

    totalGap = 0;
  }

  void offer(
      StageBounds bounds,
      int slot,
      Split.Axis axis,
      double point,
      double gapAttained,
      double gapAtPoint,
      double width) {
    double score =
        (gapAttained + gapAtPoint) * Math.pow(STAGE_DISCOUNT, Math.min(bounds.stage.index, 8));
    double gap = Math.max(gapAttained, gapAtPoint);

    totalGap += gap;
    if (score > best) {
      best = score;
      this.bounds = bounds;
      this.slot = slot;
      this.axis = axis;
      this.point = point;
      scale = 2 * gap / width;
    }
  }

  /** An estimate of all that relaxations add to the bound. */
  public double totalGap() {
    return totalGap;
  }

  /** The two sides of the best split, or nothing if no neuron is worth one. */
  public List<Split> after(@Nullable Split earlier) {
    if (bounds == null || (earlier != null && earlier.index >= Rounding.MAX_ATOMS / 2)) {
      return List.of();
    }
    return List.of(
        new Split(bounds, slot, axis, point, false, scale, earlier),
        new Split(bounds, slot, axis, point, true, scale, earlier));
  }
}
