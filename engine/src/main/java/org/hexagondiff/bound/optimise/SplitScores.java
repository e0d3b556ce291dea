package org.hexagondiff.bound.optimise;

import org.hexagondiff.bound.stage.ActivationBounds;
import org.hexagondiff.bound.stage.Split;
import org.hexagondiff.bound.stage.SplitBoundary;
import org.hexagondiff.bound.stage.SplitChoice;
import org.hexagondiff.graph.Activation;
import org.hexagondiff.kernel.linearize.Gbounds;

/** Scores each unstable slot by how much its relaxation adds to an optimised row's bound. */
final class SplitScores {
  /**
   * Once one of a pair is stable, its partner often crosses zero by a sliver. The side in which the
   * two disagree is hard to bound, since nothing cancels there, so such splits come last.
   */
  private static final double SLIVER = 0.05;

  private static final double SLIVER_WEIGHT = 0.01;

  /** On a curve, fixing the difference's sign closes its gap; halving a range closes only some. */
  private static final double DIFFERENCE_WEIGHT = 4;

  private final TunedSubstitution tuned;
  private final Cell cell;
  private double a;
  private double b;

  SplitScores(TunedSubstitution tuned) {
    this.tuned = tuned;
    cell = tuned.cell;
  }

  void offer(ActivationBounds bounds, int row, SplitChoice choice) {
    int stage = bounds.stage.index;
    for (int entry = tuned.from[stage]; entry < tuned.to[stage]; entry++) {
      int slot = tuned.turnTo(bounds, entry);
      if (bounds.xUnstable(slot) || bounds.yUnstable(slot)) {
        cell.start += row * Cell.SIZE;
        offerSlot(bounds, slot, choice);
      }
    }
  }

  private void offerSlot(ActivationBounds bounds, int slot, SplitChoice choice) {
    Gbounds g = bounds.gbounds;
    a = cell.state[cell.start + Cell.A];
    b = cell.state[cell.start + Cell.B];
    cell.choosePlane(a, b);
    cell.chooseLines(a > 0, b > 0);
    double x = cell.state[cell.start + Cell.MEAN_X];
    double y = cell.state[cell.start + Cell.MEAN_Y];
    double d = clamp(y - cell.alpha * x, g.ld[slot], g.ud[slot]);
    boolean kinked = bounds.stage.kinked;
    if (!kinked && cell.t != 0 && bounds.measured[slot] && g.ld[slot] < 0 && g.ud[slot] > 0) {
      double widest = DIFFERENCE_WEIGHT * Math.abs(cell.t * cell.planeIntercept);
      double attained = widest * (1 - d / (d > 0 ? g.ud[slot] : g.ld[slot]));
      choice.offer(
          bounds, slot, Split.Axis.DIFFERENCE, 0, attained, widest, g.ud[slot] - g.ld[slot], 1);
    }

    // A kink that counts upward is the one that no line can follow.
    boolean second = bounds.yUnstable(slot) && (!bounds.xUnstable(slot) || b > a);
    double lower = second ? g.ly[slot] : g.lx[slot];
    double upper = second ? g.uy[slot] : g.ux[slot];
    double point = kinked ? 0 : 0.5 * (lower + upper);
    // One side of zero is open, so a split there parts a step's values even at a range's end.
    SplitBoundary boundary = bounds.stage.boundary;
    boolean steps =
        (boundary.end(0, true) > 0 && lower <= 0 && upper > 0)
            || (boundary.end(0, false) < 0 && lower < 0 && upper >= 0);
    point = steps ? 0 : point;
    if (steps || (lower < point && point < upper)) {
      boolean sliver =
          kinked
              && bounds.stage.paired(slot)
              && bounds.xUnstable(slot) != bounds.yUnstable(slot)
              && (Math.min(-lower, upper) < SLIVER * (upper - lower)
                  || endsAtZero(g, slot, !second));
      double weight = sliver ? SLIVER_WEIGHT : 1;
      choice.offer(
          bounds,
          slot,
          second ? Split.Axis.Y : Split.Axis.X,
          point,
          gap(bounds, slot, second, clamp(second ? y : x, lower, upper), d),
          gap(bounds, slot, second, point, d),
          upper - lower,
          weight);
    }
  }

  /** A split of one partner has also cut the other's range, which then hides how thin it is. */
  private static boolean endsAtZero(Gbounds g, int slot, boolean second) {
    return second ? g.ly[slot] == 0 || g.uy[slot] == 0 : g.lx[slot] == 0 || g.ux[slot] == 0;
  }

  /** How far the substituted terms lie above the true ones where one neuron has this value. */
  private double gap(ActivationBounds bounds, int slot, boolean second, double value, double d) {
    Gbounds g = bounds.gbounds;
    double x = second ? clamp((value - d) / cell.alpha, g.lx[slot], g.ux[slot]) : value;
    double y = second ? value : clamp(cell.alpha * value + d, g.ly[slot], g.uy[slot]);
    double relaxed =
        cell.t * (cell.planeX * x + cell.planeY * y + cell.planeIntercept)
            + (a + cell.alpha * cell.t) * (cell.xSlope * x + cell.xIntercept)
            + (b - cell.t) * (cell.ySlope * y + cell.yIntercept);
    Activation f = bounds.activation;
    return Math.max(0, relaxed - a * f.value(x) - b * f.value(y));
  }

  private static double clamp(double value, double lower, double upper) {
    return Math.max(lower, Math.min(upper, value));
  }
}
