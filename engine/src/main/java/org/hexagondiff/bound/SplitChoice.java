package org.hexagondiff.bound;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The most promising neuron to split, among those offered since {@link #clear}. */
public final class SplitChoice {
  /** The weight of a neuron's widest gap beside its gap where the bound is attained. */
  private static final double WIDEST_GAP = Tune.MIX;

  private @Nullable Stage stage;
  private int slot;
  private boolean second;
  private double point;
  private double scale;
  private double best;
  private double total;
  private double totalGap;

  void clear() {
    stage = null;
    best = 0;
    total = 0;
    totalGap = 0;
  }

  void offer(
      Stage stage,
      int slot,
      boolean second,
      double point,
      double gapAttained,
      double gapAtPoint,
      double width) {
    double score = gapAttained + WIDEST_GAP * gapAtPoint;
    score *= Math.pow(Tune.EARLY, -stage.index);
    double gap = Math.max(gapAttained, gapAtPoint);
    total += score;
    totalGap += gap;
    if (score > best) {
      best = score;
      this.stage = stage;
      this.slot = slot;
      this.second = second;
      this.point = point;
      scale = Tune.MU * gap / width;
    }
  }

  /** The best neuron's share of what all relaxations add to the bound, or 0 if there is none. */
  public double share() {
    return stage == null ? 0 : best / total;
  }

  /** An estimate of all that relaxations add to the bound. */
  public double totalGap() {
    return totalGap;
  }

  /** The two sides of the best split, or nothing if no neuron is worth one. */
  public List<Split> after(@Nullable Split earlier) {
    if (stage == null || (earlier != null && earlier.index >= Rounding.MAX_ATOMS / 2)) {
      return List.of();
    }
    return List.of(
        new Split(stage, slot, second, point, false, scale, earlier),
        new Split(stage, slot, second, point, true, scale, earlier));
  }
}
