package org.hexagondiff.bound;

import java.util.function.BooleanSupplier;
import org.hexagondiff.bound.forward.ForwardPass;
import org.hexagondiff.bound.forward.InputSymbols;
import org.hexagondiff.bound.forward.Schedule;
import org.hexagondiff.bound.op.PassState;
import org.hexagondiff.bound.rows.Range;
import org.hexagondiff.bound.rows.Workers;
import org.hexagondiff.bound.stage.Stage;
import org.hexagondiff.bound.stage.StageBounds;
import org.hexagondiff.graph.Limits;
import org.jspecify.annotations.Nullable;

/** Decides how far the forward pass goes in a pass, and which rows it leaves worth their cost. */
final class Screening {
  /** The rows that a stage still gets. */
  enum Rest {
    NONE,
    /** Those of the sides that owe much of their width to earlier gaps. */
    LOOSE,
    /** Those of every unstable neuron. */
    UNSTABLE,
    /** The same, since the forward pass has not been here or has lost its way. */
    UNSCREENED
  }

  /** A first pass spends at most this many times the forward pass's multiplications on rows. */
  private static final double FIRST_ROWS = 8;

  /** Dead neurons leave rows about this share of what the layers' shapes suggest. */
  private static final double LIVE_SHARE = 0.2;

  private final Plan plan;
  private final PassState state;
  private final RowQueue queue;
  private final Workers workers;
  private final BooleanSupplier stop;
  private @Nullable ForwardPass forward;
  private int stages;
  private boolean halves;
  private boolean hurried;
  private boolean rough;
  private boolean finishes;
  private boolean cutShort;
  private long workBefore;
  private long rowsBefore;

  Screening(Plan plan, PassState state, RowQueue queue, Workers workers, BooleanSupplier stop) {
    this.plan = plan;
    this.state = state;
    this.queue = queue;
    this.workers = workers;
    this.stop = stop;
  }

  long work() {
    return forward == null ? 0 : forward.work();
  }

  /** Whether the last pass left out rows that would have tightened it, to be done sooner. */
  boolean isRough() {
    return rough || cutShort;
  }

  boolean wasCutShort() {
    return cutShort;
  }

  /**
   * Whether a stop ends the pass here. A first pass rather goes on by intervals, for some bound.
   */
  boolean mustStop() {
    boolean stopped = stop.getAsBoolean();
    cutShort = stopped && finishes;
    return stopped && !finishes;
  }

  /** Starts a pass whose input has its range. */
  void start(PassKind kind, boolean cut) {
    stages = 0;
    rough = false;
    cutShort = false;
    finishes = kind == PassKind.QUICK_ROOT && plan.costs.sweepsQuickly();
    Plan.Forced forced = plan.forced;
    if (kind == PassKind.OPTIMISED || (forced == null && plan.costs.isSmall())) {
      return;
    }
    Range box = state.ranges[0];
    int inputs = InputSymbols.count(box);
    if (forced != null) {
      stages = state.stages.length;
    } else if (kind != PassKind.CHILD || inputs <= Limits.FEW_TO_RANK) {
      // The children of a wide box change little, and have few neurons left to bound.
      stages = plan.costs.stages(inputs);
    }
    halves =
        inputs > 0
            && inputs <= Limits.FEW_TO_HALVE
            && !cut
            && plan.costs.isLarge()
            && plan.costs.halvingRemovesSymbols();
    hurried = kind == PassKind.QUICK_ROOT && plan.costs.isLarge();
    workBefore = work();
    rowsBefore = queue.work();
    if (stages > 0) {
      long bytes = halves ? Limits.HALVING_FORWARD_BYTES : Limits.FORWARD_BYTES;
      forward().start(forced == null ? bytes : forced.bytes(), !halves);
    }
  }

  boolean covers(Stage stage) {
    return stage.index < stages;
  }

  /** Narrows a stage that is covered, and returns the rows that it still needs. */
  Rest narrow(StageBounds bounds, boolean root, boolean cut) {
    forward().narrow(bounds, root);
    if (plan.forced != null) {
      return plan.forced.rest();
    }
    if (halves) {
      return Rest.NONE;
    }
    if (forward().hasParted()) {
      return Rest.UNSCREENED;
    }
    return cut || !plan.costs.isLarge() ? Rest.UNSTABLE : Rest.LOOSE;
  }

  /** Whether a covered stage may have so many rows for each network. If not, the pass is rough. */
  boolean affords(Stage stage, int rows) {
    if (hurried && !rough) {
      double spent = queue.work() - rowsBefore + LIVE_SHARE * rows * plan.costs.rowCost(stage);
      rough = spent > FIRST_ROWS * (work() - workBefore);
    }
    return !rough;
  }

  ForwardPass forward() {
    if (forward == null) {
      forward = new ForwardPass(state, new Schedule(state.layout), workers, stop);
    }
    return forward;
  }
}
