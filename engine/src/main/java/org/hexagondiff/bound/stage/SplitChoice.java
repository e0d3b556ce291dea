package org.hexagondiff.bound.stage;

import java.util.List;
import org.hexagondiff.bound.rows.Clip;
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

  public void clear() {
    bounds = null;
    best = 0;

    totalGap = 0;
  }

  /** Offers a split that is worth {@code weight} times its gaps, which still count in full. */
  public void offer(
      StageBounds bounds,
      int slot,
      Split.Axis axis,
      double point,
      double gapAttained,
      double gapAtPoint,
      double width,
      double weight) {
    double score =
        weight
            * (gapAttained + gapAtPoint)
            * Math.pow(STAGE_DISCOUNT, Math.min(bounds.stage.index, 8));
    double gap = Math.max(gapAttained, gapAtPoint);

    totalGap += gap;
    if (score > best) {
      best = score;
      this.bounds = bounds;
      this.slot = slot;
      this.axis = axis;
      this.point = point;
      scale = 2 * weight * gap / width;
    }
  }

  /** An estimate of all that relaxations add to the bound. */
  public double totalGap() {
    return totalGap;
  }

  /** The two sides of the best split, or nothing if no neuron is worth one. */
  public List<Split> after(@Nullable Split earlier) {
    return after(earlier, null);
  }

  /** The same, within a clip. */
  public List<Split> after(@Nullable Split earlier, @Nullable Clip clip) {
    if (bounds == null || Split.isLast(earlier)) {
      return List.of();
    }
    Stage stage = bounds.stage;
    double beta = bounds.gbounds.beta[slot];
    Split.Choice below = new Split.Choice(stage.index, slot, axis, point, false, beta, scale);
    Split.Choice above = new Split.Choice(stage.index, slot, axis, point, true, beta, scale);
    return List.of(new Split(stage, below, earlier, clip), new Split(stage, above, earlier, clip));
  }
}
