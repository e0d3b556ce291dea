package org.hexagondiff.bound;

import java.util.function.BooleanSupplier;
import org.hexagondiff.graph.Layer;
import org.jspecify.annotations.Nullable;

/**
 * Bounds one subproblem at a time, on one thread. First a pass linearizes every stage; then any
 * number of objectives can be bounded. Once it has seen a subproblem of some size, a pass allocates
 * nothing.
 */
public final class Workspace {
  /** How a pass ended. Objectives can be bounded only after {@link #LINEARIZED}. */
  public enum Pass {
    LINEARIZED,
    /** No input meets the splits. */
    EMPTY,
    /** A value may be too large for its number format. */
    OVERFLOW,
    STOPPED
  }

  /** With more free inputs than this, no single one has a share worth measuring at every stage. */
  private static final int FEW_INPUTS = 32;

  private final Plan plan;
  private final BooleanSupplier stop;
  private final IntervalPass intervals;
  private final StageBounds[] stages;
  private final Rows rows;
  private final FixedSubstitution fixed;
  private final InputShares shares;
  private final RowQueue queue;
  private final Propagation propagation;
  private final SplitChoice choice = new SplitChoice();
  private final double[] slopes;
  private final double[] peak;
  private @Nullable Optimiser optimiser;
  private boolean cuttable;
  private boolean cutting;

  /**
   * Makes a workspace whose long steps give up once {@code stop} is true. It must then stay true.
   */
  public Workspace(Plan plan, BooleanSupplier stop) {
    this.plan = plan;
    this.stop = stop;
    intervals = new IntervalPass(plan);
    stages = new StageBounds[plan.stages.size()];
    for (Stage stage : plan.stages) {
      stages[stage.index] = new StageBounds(stage, plan.rounding.gamma);
    }
    rows = new Rows(plan, intervals.ranges, stages);
    fixed = new FixedSubstitution(plan);
    shares = new InputShares(intervals.ranges[0]);
    queue = new RowQueue(plan, rows, fixed, this::optimiser, shares, stop);
    propagation = new Propagation(plan, queue);
    slopes = new double[plan.layers[0].size()];
    peak = new double[slopes.length];
  }

  /** Whether the last pass left at most this many kinks and no curve, in a box that can be cut. */
  public boolean isNearlyLinear(int kinks) {
    int count = 0;
    for (StageBounds bounds : stages) {
      if (bounds.bentCount > 0 && !bounds.stage.isRectifier()) {
        return false;
      }
      count += bounds.bentCount;
    }
    return count <= kinks && cuttable;
  }

  /** The most objectives that one call takes. */
  public int block() {
    return plan.block;
  }

  /** Roughly the multiplications made so far, as a clock that is the same in every run. */
  public long work() {
    return rows.work() + (optimiser == null ? 0 : optimiser.work());
  }

  /** The pass over a box that has no parent. */
  public Pass root(double[] lower, double[] upper) {
    for (StageBounds bounds : stages) {
      bounds.reset();
    }
    return pass(lower, upper, null, 0, 0, true);
  }

  /**
   * The pass over part of a parent's region.
   *
   * @param split the newest split, which leads to the earlier ones
   * @param firstStage the first stage that gets rows; those before it keep the parent's gbounds
   */
  public Pass child(
      double[] lower, double[] upper, Snapshot parent, @Nullable Split split, int firstStage) {
    parent.restore(stages);
    if (split != null) {
      split.apply(stages[split.stage].gbounds);
    }
    return pass(lower, upper, split, firstStage, 0, false);
  }

  /** Repeats the last pass, with this many gradient steps for the rows of every gbound. */
  public Pass optimiseGbounds(double[] lower, double[] upper, int steps) {
    return pass(lower, upper, null, 0, steps, false);
  }

  private Pass pass(
      double[] lower,
      double[] upper,
      @Nullable Split splits,
      int firstStage,
      int steps,
      boolean root) {
    if (!intervals.input(lower, upper)) {
      return Pass.OVERFLOW;
    }
    shares.clear();
    // Cuts keep this box, although an activation on the input may narrow its range later in the
    // pass.
    cuttable = rows.cuts.fitBox();
    cutting = splits != null && cuttable;
    propagation.scoring = firstStage == 0 && hasFewInputs(lower, upper);
    queue.steps = steps;
    for (int tensor = 1; tensor < plan.layers.length; tensor++) {
      Layer layer = plan.layers[tensor];
      int stage = plan.stageEndingAt[tensor];
      if (stage != Stage.NONE) {
        if (cutting && !cut(splits, stage)) {
          return Pass.EMPTY;
        }
        // A cut also narrows the split neuron's neighbours.
        boolean withRows = stage >= firstStage - (cutting ? 1 : 0);
        Pass outcome = linearize(stages[stage], withRows, root);
        if (outcome != Pass.LINEARIZED) {
          return outcome;
        }
      } else if (plan.needed[tensor] && !(layer instanceof Layer.Nonlinear)) {
        if (layer instanceof Layer.Half half) {
          propagation.magnitudes(half.input(), intervals.ranges[half.input()]);
        }
        if (!intervals.step(tensor)) {
          return stop.getAsBoolean() ? Pass.STOPPED : Pass.OVERFLOW;
        }
      }
    }
    return Pass.LINEARIZED;
  }

  /** Turns a stage's splits into cuts, and returns false if no input meets them. */
  private boolean cut(@Nullable Split splits, int stage) {
    int count = 0;
    for (Split split = splits; split != null; split = split.earlier) {
      count += split.stage == stage ? 1 : 0;
    }
    count = Math.min(count, plan.block);
    if (count == 0) {
      return true;
    }
    rows.clear(count);
    int added = 0;
    for (Split split = splits; split != null && added < count; split = split.earlier) {
      if (split.stage == stage) {
        rows.add(added++, 1, split.atom);
      }
    }
    rows.sweep(fixed);
    for (int row = 0; row < count; row++) {
      if (!rows.cut(row)) {
        return false;
      }
    }
    return true;
  }

  /** Whether the last pass bounded its rows within the splits, and not over the whole box. */
  public boolean isCut() {
    return cutting;
  }

  private static boolean hasFewInputs(double[] lower, double[] upper) {
    double widest = 0;
    double total = 0;
    for (int i = 0; i < lower.length; i++) {
      double width = upper[i] - lower[i];
      widest = width > widest ? width : widest;
      total += width;
    }
    return total <= FEW_INPUTS * widest;
  }

  private Pass linearize(StageBounds bounds, boolean withRows, boolean root) {
    if (!bounds.intersect(intervals.ranges)) {
      return Pass.EMPTY;
    }
    if (withRows && !(root ? propagation.first(bounds) : propagation.again(bounds))) {
      return Pass.EMPTY;
    }
    if (stop.getAsBoolean()) {
      return Pass.STOPPED;
    }
    if (!bounds.linearize(intervals.ranges)) {
      return Pass.EMPTY;
    }
    Stage stage = bounds.stage;
    boolean fits = intervals.activation(stage.xTensor, stage.xInput);
    fits &= !stage.isTwin() || intervals.activation(stage.yTensor, stage.yInput);
    return fits ? Pass.LINEARIZED : Pass.OVERFLOW;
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
    rows.sweep(fixed);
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
    optimiser()
        .run(
            objectives,
            count,
            splits,
            warm == null ? TunedSubstitution.COLD : warm,
            steps,
            target,
            bounds);
  }

  /** The slope over each input of a row of the last block. The array is reused. */
  public double[] slopes(int row) {
    for (int input = 0; input < slopes.length; input++) {
      slopes[input] = rows.strips.get(0, input, row);
    }
    return slopes;
  }

  /** The input at which a row of the last block is largest. The array is reused. */
  public double[] peak(int row) {
    rows.cuts.peak(rows.strips, row, peak);
    return peak;
  }

  /** How much each input adds to the unstable neurons, if the last pass was over few inputs. */
  public InputShares shares() {
    return shares;
  }

  /** The best neuron to split for a row that {@link #optimise} left open. The object is reused. */
  public SplitChoice splitChoice(int row) {
    optimiser().scoreSplits(row, choice);
    return choice;
  }

  /** Whether such a row attains its bound at a point that meets its sides and splits. */
  public boolean attainedWithinConstraints(int row) {
    return optimiser().attainedWithinConstraints(row);
  }

  /** Where {@link #optimise} left a row. */
  public Tuning tuning(int row) {
    return optimiser().save(row);
  }

  /** Saves the gbounds of the last pass, which started from {@code parent} or was a root. */
  public Snapshot snapshot(@Nullable Snapshot parent) {
    return new Snapshot(plan, stages, parent);
  }

  private Optimiser optimiser() {
    if (optimiser == null) {
      optimiser = new Optimiser(plan, intervals.ranges, stages, rows, stop);
    }
    return optimiser;
  }
}
