package org.hexagondiff.bound.optimise;

import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.hexagondiff.bound.op.PassState;
import org.hexagondiff.bound.op.PeakValues;
import org.hexagondiff.bound.op.Rows;
import org.hexagondiff.bound.op.Tuner;
import org.hexagondiff.bound.rows.Form;
import org.hexagondiff.bound.rows.Objective;
import org.hexagondiff.bound.rows.Rounding;
import org.hexagondiff.bound.rows.Strips;
import org.hexagondiff.bound.stage.ActivationBounds;
import org.hexagondiff.bound.stage.ProductSlopes;
import org.hexagondiff.bound.stage.Split;
import org.hexagondiff.bound.stage.SplitChoice;
import org.hexagondiff.bound.stage.StageBounds;
import org.jspecify.annotations.Nullable;

/**
 * Lowers the bounds of a block of rows by gradient steps on their free choices: lines, planes, the
 * share of {@code t}, and a Lagrange multiplier for each side atom and each split. Every sweep
 * gives a sound bound, and the best is kept.
 */
public final class Optimiser implements Tuner {
  private static final double RATE = 0.3;

  /** A child starts near its optimum. */
  private static final double WARM_RATE = 0.1;

  /** The size that a side atom's multiplier is likely to have. */
  private static final double SIDE_SCALE = 0.5;

  /** An excess this small beside the sides' terms is rounding, which no multiplier takes away. */
  private static final double TIE = 1e-6;

  private final StageBounds[] stages;
  private final Rows rows;
  private final Adam adam = new Adam();
  private final TunedSubstitution tuned;
  private final Descent descent;
  private final SplitScores scores;
  private final PeakValues peak;
  private final BooleanSupplier stop;
  private double[] multipliers = new double[0];
  private double[] slacks = new double[0];
  private Objective[] objectives = new Objective[0];
  private @Nullable Split splits;
  private int count;
  private int stride;
  private long work;

  public Optimiser(PassState state, Rows rows, BooleanSupplier stop) {
    stages = state.stages;
    this.rows = rows;
    this.stop = stop;
    tuned = new TunedSubstitution(state, adam);
    descent = new Descent(tuned, adam);
    scores = new SplitScores(tuned);
    peak = new PeakValues(rows, this);
  }

  /** The work that {@link Rows} does not count. */
  public long work() {
    return work;
  }

  /**
   * Lowers {@code best[row]} for {@code count} objectives, in at most {@code steps} sweeps, and
   * stops early once all are below {@code target}. Otherwise it ends with a forward pass.
   */
  public void run(
      Objective[] objectives,
      int count,
      @Nullable Split splits,
      Tuning warm,
      int steps,
      double target,
      double[] best) {
    this.objectives = objectives;
    this.count = count;
    this.splits = splits;
    @SuppressWarnings("ReferenceEquality") // A child inherits the very objective.
    Tuning start = count == 1 && warm.objective == objectives[0] ? warm : Tuning.COLD;
    tuned.start(count, start);
    startMultipliers(start);
    adam.start(start == Tuning.COLD ? RATE : WARM_RATE);
    for (int step = 0; step < steps; step++) {
      long before = rows.work();
      sweep();
      boolean open = false;
      for (int row = 0; row < count; row++) {
        best[row] = Math.min(best[row], rows.bound(row));
        open |= best[row] >= target;
      }
      if (!open) {
        return;
      }
      adam.nextStep();
      descent.startPass(step);
      peak.run(count);
      descendMultipliers();
      work += rows.work() - before + 1000L * tuned.entries() * count;
      if (stop.getAsBoolean()) {
        return;
      }
    }
  }

  private void startMultipliers(Tuning start) {
    int sides = 0;
    for (int row = 0; row < count; row++) {
      sides = Math.max(sides, objectives[row].sides().size());
    }
    stride = (sides + splitCount()) * Adam.PARAMETER;
    if (multipliers.length < count * stride) {
      multipliers = new double[2 * count * stride];
    }
    if (slacks.length < count) {
      slacks = new double[2 * count];
    }
    Arrays.fill(multipliers, 0, count * stride, 0);
    for (int row = 0; row < count && stride > 0; row++) {
      multipliers[multiplier(row, 0)] = objectives[row].hint();
    }
    for (int k = 0; k < start.multipliers.length && k * Adam.PARAMETER < stride; k++) {
      multipliers[k * Adam.PARAMETER] = start.multipliers[k];
    }
    // What a parent needed would only spoil the simplex's answer.
    int exact = start.multipliers.length == 0 ? 0 : exactStages();
    for (Split split = splits; split != null; split = split.earlier) {
      if (split.stage < exact) {
        multipliers[multiplier(0, objectives[0].sides().size() + split.index)] = 0;
      }
    }
  }

  /** How many stages have cuts that say all that their splits do, as no gap lies before them. */
  private int exactStages() {
    int exact = 0;
    while (rows.cuts.isComplete()
        && exact < stages.length
        && (exact == 0 || stages[exact - 1].countUnstable() == 0)) {
      exact++;
    }
    return exact;
  }

  private int splitCount() {
    return splits == null ? 0 : splits.index + 1;
  }

  private int multiplier(int row, int atom) {
    return row * stride + atom * Adam.PARAMETER;
  }

  private void sweep() {
    rows.clear(count);
    for (int row = 0; row < count; row++) {
      List<Form> sides = objectives[row].sides();
      rows.add(row, 1, objectives[row].lead());
      for (int side = 0; side < sides.size(); side++) {
        rows.add(row, multipliers[multiplier(row, side)], sides.get(side));
      }
      for (Split split = splits; split != null; split = split.earlier) {
        rows.add(row, multipliers[multiplier(row, sides.size() + split.index)], split.atom);
      }
    }
    rows.sweep(tuned);
  }

  @Override
  public void descend(ActivationBounds bounds, Strips coefficients, Strips values, int lanes) {
    descent.forward(bounds, coefficients, values, lanes);
  }

  @Override
  public void offerSplits(ActivationBounds bounds, int row, SplitChoice choice) {
    scores.offer(bounds, row, choice);
  }

  @Override
  public ProductSlopes productSlopes() {
    return tuned.productSlopes();
  }

  private void descendMultipliers() {
    for (int row = 0; row < count; row++) {
      List<Form> sides = objectives[row].sides();
      slacks[row] = 0;
      for (int side = 0; side < sides.size(); side++) {
        double value = peak.value(sides.get(side), row);
        slacks[row] += multipliers[multiplier(row, side)] * value;
        descend(multiplier(row, side), value, SIDE_SCALE);
      }
      for (Split split = splits; split != null; split = split.earlier) {
        descend(
            multiplier(row, sides.size() + split.index),
            peak.value(split.atom, row),
            split.choice().scale());
      }
    }
  }

  private void descend(int at, double gradient, double scale) {
    adam.descend(multipliers, at, gradient, scale, 0, Rounding.LARGEST);
  }

  /**
   * Whether the point where a row last attained its bound meets all of its sides and splits, and
   * the bound's {@code excess} over the target is not just what the sides add there.
   */
  public boolean attainedWithinConstraints(int row, double excess) {
    boolean met = slacks[row] <= excess || excess <= TIE * slacks[row];
    List<Form> sides = objectives[row].sides();
    for (int side = 0; side < sides.size(); side++) {
      met &= peak.value(sides.get(side), row) >= 0;
    }
    // The simplex ends on its cuts, where rounding decides the sign.
    int exact = exactStages();
    for (Split split = splits; split != null; split = split.earlier) {
      met &= split.stage < exact || peak.value(split.atom, row) >= 0;
      met &= split.clip == null || rows.cuts.isComplete();
    }
    return met;
  }

  public void scoreSplits(int row, SplitChoice choice) {
    choice.clear();
    peak.offerSplits(row, choice);
  }

  public Tuning save(int row) {
    double[] saved = new double[objectives[row].sides().size() + splitCount()];
    for (int k = 0; k < saved.length; k++) {
      saved[k] = multipliers[multiplier(row, k)];
    }
    return tuned.save(objectives[row], row, saved);
  }
}
