package org.hexagondiff.bound;

import org.hexagondiff.bound.op.Rows;
import org.hexagondiff.bound.optimise.Tuning;
import org.hexagondiff.bound.rows.Clip;
import org.hexagondiff.bound.rows.Objective;
import org.hexagondiff.bound.stage.Split;
import org.hexagondiff.bound.stage.SplitChoice;
import org.jspecify.annotations.Nullable;

/**
 * Bounds blocks of objectives over the last pass of a {@link Workspace}, and tells of their rows.
 */
public final class Objectives {
  private final RowBounder sweeper;
  private final Rows rows;
  private final SplitChoice choice = new SplitChoice();
  private final double[] slopes;
  private final double[] peak;

  Objectives(RowBounder sweeper, int inputs) {
    this.sweeper = sweeper;
    rows = sweeper.rows;
    slopes = new double[inputs];
    peak = new double[inputs];
  }

  /** Lowers {@code bounds[row]} to the cheap pass's bound on each objective. */
  public void bound(Objective[] objectives, int count, double[] bounds) {
    rows.clear(count);
    for (int row = 0; row < count; row++) {
      rows.add(row, 1, objectives[row].lead());
      if (objectives[row].hint() > 0) {
        rows.add(row, objectives[row].hint(), objectives[row].sides().get(0));
      }
    }
    rows.sweep(true);
    for (int row = 0; row < count; row++) {
      bounds[row] = Math.min(bounds[row], rows.bound(row));
    }
  }

  /**
   * Lowers the bounds by gradient steps, until all are below {@code target} or the steps are spent.
   */
  public void optimise(
      Objective[] objectives,
      int count,
      @Nullable Split splits,
      @Nullable Tuning warm,
      int steps,
      double target,
      double[] bounds) {
    sweeper
        .optimiser()
        .run(objectives, count, splits, warm == null ? Tuning.COLD : warm, steps, target, bounds);
  }

  /** The slope over each input of a row of the last block. The array is reused. */
  public double[] slopes(int row) {
    for (int input = 0; input < slopes.length; input++) {
      slopes[input] = slope(row, input);
    }
    return slopes;
  }

  public double slope(int row, int input) {
    return rows.strips.get(0, input, row);
  }

  /** The input at which a row of the last block is largest. The array is reused. */
  public double[] peak(int row) {
    rows.cuts.peak(rows.strips, row, peak);
    return peak;
  }

  /** The best neuron to split for a row that {@link #optimise} left open. The object is reused. */
  public SplitChoice splitChoice(int row) {
    sweeper.optimiser().scoreSplits(row, choice);
    return choice;
  }

  /**
   * Whether a row that {@link #optimise} left open attains its bound at a point that meets its
   * sides and splits, and would exceed the threshold there without their help.
   */
  public boolean attainedWithinConstraints(int row, double excess) {
    return sweeper.optimiser().attainedWithinConstraints(row, excess);
  }

  /** The half-space outside which a row of the last block is below a level, if that is of use. */
  public @Nullable Clip clip(int row, double level) {
    return rows.clip(row, level);
  }

  /** Where {@link #optimise} left a row. */
  public Tuning tuning(int row) {
    return sweeper.optimiser().save(row);
  }
}
