package org.hexagondiff.bound;

import java.util.List;
import java.util.function.BooleanSupplier;
import org.hexagondiff.bound.op.Layout;
import org.hexagondiff.bound.op.Operator;
import org.hexagondiff.bound.op.Pass;
import org.hexagondiff.bound.op.PassState;
import org.hexagondiff.bound.rows.Workers;
import org.hexagondiff.bound.stage.Needed;
import org.hexagondiff.bound.stage.Snapshot;
import org.hexagondiff.bound.stage.Split;
import org.hexagondiff.bound.stage.StageBounds;
import org.hexagondiff.graph.Ceiling;
import org.jspecify.annotations.Nullable;

/**
 * Bounds one subproblem at a time, on one thread. First a pass linearizes every stage; then any
 * number of {@link #objectives} can be bounded. Once it has seen a subproblem of some size, a pass
 * allocates nothing.
 */
public final class Workspace {

  public final Objectives objectives;

  private final Plan plan;
  private final Layout layout;
  private final BooleanSupplier stop;
  final PassState state;
  private final StageBounds[] stages;

  private final InputShares shares;
  private final RowQueue queue;
  private final Workers workers;
  private final Screening screening;
  private final Tightening tightening;

  private final OpenMasks masks;

  /** The tensor at which the last pass ended. */
  private int last;

  /**
   * Makes a workspace whose long steps give up once {@code stop} is true. It must then stay true.
   */
  public Workspace(Plan plan, BooleanSupplier stop) {
    this.stop = stop;
    this.plan = plan;
    layout = plan.layout;
    workers = new Workers(plan.forced == null ? Workers.SHARED_WORK : 0);
    state = new PassState(layout);
    stages = state.stages;
    RowBounder sweeper = new RowBounder(state, stop);

    shares = new InputShares(state.ranges[0]);
    queue = new RowQueue(layout, sweeper, workers, shares, stop);
    screening = new Screening(plan, state, queue, workers, stop);
    tightening =
        new Tightening(plan, state, sweeper.rows, new Propagation(state, queue), screening, shares);
    masks = new OpenMasks(state);
    objectives = new Objectives(sweeper, layout.sizes[0]);
  }

  /** Whether the last pass left at most this many kinks and no curve. */
  public boolean isNearlyLinear(int kinks) {
    int count = 0;
    for (StageBounds bounds : stages) {
      if (bounds.relaxedCount > 0 && !bounds.stage.kinked) {
        return false;
      }
      count += bounds.relaxedCount;
    }
    return count <= kinks;
  }

  /** How many kinks the last pass left. */
  public int kinks() {
    int count = 0;
    for (StageBounds bounds : stages) {
      count += bounds.stage.kinked ? bounds.relaxedCount : 0;
    }
    return count;
  }

  /** The most objectives that one call takes. */
  public int block() {
    return layout.block;
  }

  /** Roughly the multiplications made so far, as a clock that is the same in every run. */
  public long work() {
    return screening.work() + queue.work();
  }

  /** Lets the long steps of later passes use so many threads. No result depends on that. */
  public void useThreads(int threads) {
    workers.resize(threads);
  }

  /** The pass over a box that has no parent. */
  public Pass root(double[] lower, double[] upper) {
    return root(lower, upper, PassKind.ROOT);
  }

  /**
   * The same, but it leaves out rows that would take far longer than the rest of it. After a stop
   * it ends by intervals if that is quick, so that there is still a bound.
   */
  public Pass quickRoot(double[] lower, double[] upper) {
    return root(lower, upper, PassKind.QUICK_ROOT);
  }

  /** Whether the last pass was a {@link #quickRoot} that did leave out some. */
  public boolean isRough() {
    return screening.isRough();
  }

  /** Whether that was because of a stop. */
  public boolean wasCutShort() {
    return screening.wasCutShort();
  }

  /** A {@link #root} that also bounds the neurons which the plan's last tensors do not need. */
  public Pass wholeRoot(double[] lower, double[] upper) {
    return pass(lower, upper, null, 0, 0, PassKind.ROOT, Needed.ALL);
  }

  private Pass root(double[] lower, double[] upper, PassKind kind) {
    return pass(lower, upper, null, 0, 0, kind);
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
    return pass(lower, upper, split, firstStage, 0, PassKind.CHILD);
  }

  /** The pass over part of a root's region, from nothing but the root's gbounds and the splits. */
  public Pass replay(double[] lower, double[] upper, Snapshot root, @Nullable Split splits) {
    root.restore(stages);
    for (Split split = splits; split != null; split = split.earlier) {
      split.apply(stages[split.stage].gbounds);
    }
    return pass(lower, upper, splits, 0, 0, PassKind.CHILD);
  }

  /** Makes a split from its data, or refuses one that the plan has no hexagon for. */
  public Split split(Split.Choice choice, @Nullable Split earlier) {
    return Split.checked(layout.stages, choice, earlier);
  }

  /** Repeats the last pass, with this many gradient steps for the rows of every gbound. */
  public Pass optimiseGbounds(double[] lower, double[] upper, int steps) {
    return pass(lower, upper, null, 0, steps, PassKind.OPTIMISED);
  }

  private Pass pass(
      double[] lower,
      double[] upper,
      @Nullable Split splits,
      int firstStage,
      int steps,
      PassKind kind) {
    Pass pass = pass(lower, upper, splits, firstStage, steps, kind, plan.needed);
    // The intervals of a neuron that is not needed may overflow, or leave a function's domain.
    return pass == Pass.OVERFLOW && !plan.needed.isAll()
        ? pass(lower, upper, splits, firstStage, steps, kind, Needed.ALL)
        : pass;
  }

  private Pass pass(
      double[] lower,
      double[] upper,
      @Nullable Split splits,
      int firstStage,
      int steps,
      PassKind kind,
      Needed needed) {
    for (StageBounds bounds : stages) {
      bounds.needed = needed.isAll() ? bounds.stage.order : plan.neededSlots[bounds.stage.index];
      if (kind.isRoot()) {
        bounds.reset();
      }
    }
    state.needed = needed;
    state.start(lower, upper);
    tightening.start(splits, firstStage, kind);
    queue.steps = steps;
    for (Operator operator : layout.operators) {
      last = operator.tensor;
      Pass outcome = operator.enclose(state, tightening);
      if (outcome != Pass.LINEARIZED) {
        return outcome == Pass.OVERFLOW && stop.getAsBoolean() ? Pass.STOPPED : outcome;
      }
    }
    return tightening.finish() ? checkCeilings() : Pass.EMPTY;
  }

  private Pass checkCeilings() {
    for (int tensor = 0; tensor < state.ranges.length; tensor++) {
      Ceiling ceiling = layout.pair.nodes().get(tensor).ceiling();
      for (int j = 0; ceiling.isSet() && j < layout.pair.layer(tensor).size(); j++) {
        if (!(state.ranges[tensor].magnitude(j) <= ceiling.size())) {
          last = tensor;
          return Pass.OVERFLOW;
        }
      }
    }
    return Pass.LINEARIZED;
  }

  /** The name of the layer at which the last pass ended, if that was in an overflow. */
  public String overflowing() {
    return layout.pair.nodes().get(last).name();
  }

  /** Whether the last pass found its gbounds within the splits, and not over the whole box. */
  public boolean isCut() {
    return tightening.isCut();
  }

  /** Whether the parts of the last pass's subproblem are worth bounding within a clip. */
  public boolean affordsClip() {
    return !plan.isLarge() && tightening.affordsClip();
  }

  /** How much each input adds to the unstable neurons, if the last pass was over few inputs. */
  public InputShares shares() {
    return shares;
  }

  /**
   * The two sides of a step that leaves a mask undecided after the last pass, if few steps do.
   *
   * @param gain about how much such a split's multiplier may be worth
   */
  public List<Split> maskSplit(@Nullable Split earlier, double gain) {
    return masks.split(earlier, gain);
  }

  /** Saves the gbounds of the last pass, which started from {@code parent} or was a root. */
  public Snapshot snapshot(@Nullable Snapshot parent) {
    return new Snapshot(layout.slots(), stages, parent);
  }
}
