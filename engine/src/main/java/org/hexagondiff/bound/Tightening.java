package org.hexagondiff.bound;

import org.hexagondiff.bound.op.Pass;
import org.hexagondiff.bound.op.PassState;
import org.hexagondiff.bound.op.Rows;
import org.hexagondiff.bound.op.Tightener;
import org.hexagondiff.bound.rows.Clip;
import org.hexagondiff.bound.rows.Form;
import org.hexagondiff.bound.stage.Split;
import org.hexagondiff.bound.stage.Stage;
import org.hexagondiff.bound.stage.StageBounds;
import org.hexagondiff.graph.Limits;
import org.jspecify.annotations.Nullable;

/** Decides which stages of a pass get rows, and turns its splits into cuts on the way. */
final class Tightening implements Tightener {
  /** Past so many unstable neurons times inputs, the simplex costs more than a clip saves. */
  private static final long CLIP_WORK = 400_000;

  private final PassState state;
  private final Rows rows;
  private final Propagation propagation;
  private final Screening screening;
  private final InputShares shares;

  private @Nullable Split splits;
  private int firstStage;
  private PassKind kind = PassKind.QUICK_ROOT;
  private boolean scoring;
  private boolean wary;
  private boolean cutsEarly;

  /** For each stage, the earlier one that it repeats, and whether this pass gave it all rows. */
  private final int[] repeats;

  private final boolean[] swept;

  Tightening(
      Plan plan,
      PassState state,
      Rows rows,
      Propagation propagation,
      Screening screening,
      InputShares shares) {
    repeats = plan.repeats;
    swept = new boolean[repeats.length];
    this.screening = screening;
    this.shares = shares;
    this.state = state;
    this.rows = rows;
    this.propagation = propagation;
  }

  /** Starts a pass whose input has its range. The stages before {@code firstStage} get no rows. */
  void start(@Nullable Split splits, int firstStage, PassKind kind) {
    this.splits = splits;
    this.firstStage = firstStage;
    this.kind = kind;
    shares.clear();
    scoring = firstStage == 0 && shares.areFew();
    wary = kind == PassKind.CHILD && splits == null && scoring && shares.areVeryFew();
    rows.cuts.clear();
    if (splits != null) {
      // Cuts keep this box, although an activation on the input may narrow its range later on.
      rows.cuts.fitBox();
    }
    boolean exact = splits != null && (shares.areFew() || unstable() <= Limits.FEW_KINKS);
    Clip clip = splits == null ? null : splits.clip;
    if (clip != null) {
      rows.cuts.add(clip);
    }
    cutsEarly = exact || clip != null;
    propagation.clipped = clip != null;
    rows.cuts.hurry(!exact);
    screening.start(kind, isCut());
  }

  private int unstable() {
    int count = 0;
    for (StageBounds bounds : state.stages) {
      count += bounds.countUnstable();
    }
    return count;
  }

  /** Few inputs are halved instead. */
  boolean affordsClip() {
    return !shares.areFew() && (long) unstable() * rows.cuts.freeInputs() <= CLIP_WORK;
  }

  /** Whether the rows of gbounds, and not only those of objectives, are bounded within cuts. */
  boolean isCut() {
    return cutsEarly;
  }

  /**
   * Ends a pass with the cuts that it has not made yet, and returns false if no input meets them.
   */
  boolean finish() {
    rows.cuts.hurry(false);
    if (!isCut() && !cut(0, state.stages.length)) {
      return false;
    }
    // A neuron that an earlier clip made stable is so only within it, so the peak must be there.
    for (Split split = splits; split != null; split = split.earlier) {
      Clip clip = split.earlier == null ? null : split.earlier.clip;
      if (clip != null) {
        rows.cuts.add(clip);
      }
    }
    return true;
  }

  @Override
  public boolean isRoot() {
    return kind.isRoot();
  }

  @Override
  public Pass gbounds(StageBounds bounds) {
    int stage = bounds.stage.index;
    if ((isCut() && !cut(stage, stage + 1)) || !bounds.intersect(state.ranges)) {
      return Pass.EMPTY;
    }
    Screening.Rest rest = Screening.Rest.UNSCREENED;
    boolean screened = screening.covers(bounds.stage);
    // A halved box has its parent's hexagons, which were tight, and its rows tighten them again.
    if ((screened || !wary) && !bounds.tighten()) {
      return Pass.EMPTY;
    }
    if (screened) {
      rest = screening.narrow(bounds, kind.isRoot(), isCut());
      if (screening.mustStop()) {
        return Pass.STOPPED;
      }
      if (!bounds.tighten()) {
        return Pass.EMPTY;
      }
      if (scoring) {
        screening.forward().addShares(bounds, shares.shares);
      }
    }
    propagation.scoring = scoring && !screened;
    bounds.wary = wary && !screened;
    // A cut also narrows the split neuron's neighbours.
    boolean withRows = stage >= firstStage - (isCut() ? 1 : 0);
    withRows &= !screening.isRough();
    swept[stage] = withRows && !screened;
    int earlier = repeats[stage];
    if (earlier != Stage.NONE && swept[earlier] && !isCut()) {
      withRows &= !bounds.adopt(state.stages[earlier]);
      if (!bounds.tighten()) {
        return Pass.EMPTY;
      }
    }
    if (withRows && !propagate(bounds, rest)) {
      return Pass.EMPTY;
    }
    return screening.mustStop() ? Pass.STOPPED : Pass.LINEARIZED;
  }

  private boolean propagate(StageBounds bounds, Screening.Rest rest) {
    Stage stage = bounds.stage;
    return switch (rest) {
      case NONE -> true;
      case LOOSE ->
          !screening.affords(stage, propagation.markLoose(bounds, screening.forward()))
              || propagation.loose(bounds, false);
      case UNSTABLE -> kind.isRoot() ? propagation.first(bounds, false) : propagation.again(bounds);
      case UNSCREENED -> {
        if (screening.covers(stage) && !screening.affords(stage, 4 * bounds.countUnstable())) {
          yield true;
        }
        yield kind.isRoot() ? propagation.first(bounds, true) : propagation.again(bounds);
      }
    };
  }

  @Override
  public Pass neurons(Stage stage, int tensor, int[] neurons, int count) {
    if (isCut() && !cut(stage.index, stage.index + 1)) {
      return Pass.EMPTY;
    }
    if (stage.index >= firstStage - (isCut() ? 1 : 0)) {
      propagation.neurons(tensor, state.ranges[tensor], neurons, count);
    }
    return Pass.LINEARIZED;
  }

  @Override
  public void range(int tensor) {
    propagation.magnitudes(tensor, state.ranges[tensor]);
  }

  @Override
  public void ranges(Form[] forms, int count, double[] lower, double[] upper) {
    propagation.queue.ranges(forms, count, lower, upper);
  }

  /** Turns the splits of some stages into cuts, and returns false if no input meets them. */
  private boolean cut(int from, int to) {
    int left = 0;
    for (Split split = splits; split != null; split = split.earlier) {
      left += from <= split.stage && split.stage < to ? 1 : 0;
    }
    Split next = splits;
    while (left > 0) {
      int count = Math.min(left, state.layout.block);
      rows.clear(count);
      for (int row = 0; row < count && next != null; next = next.earlier) {
        if (from <= next.stage && next.stage < to) {
          rows.add(row++, 1, next.atom);
        }
      }
      rows.sweep(false);
      for (int row = 0; row < count; row++) {
        // If any of them exclude each other, the last is negative wherever the others hold.
        if (--left == 0 && rows.bound(row) < 0) {
          return false;
        }
        if (!rows.cut(row)) {
          return false;
        }
      }
    }
    return true;
  }
}
