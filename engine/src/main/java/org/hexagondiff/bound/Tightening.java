package org.hexagondiff.bound;

import java.util.Arrays;
import java.util.function.BooleanSupplier;
import org.hexagondiff.bound.op.Pass;
import org.hexagondiff.bound.op.PassState;
import org.hexagondiff.bound.op.Rows;
import org.hexagondiff.bound.op.Tightener;
import org.hexagondiff.bound.rows.Form;
import org.hexagondiff.bound.stage.Split;
import org.hexagondiff.bound.stage.Stage;
import org.hexagondiff.bound.stage.StageBounds;
import org.jspecify.annotations.Nullable;

/** Decides which stages of a pass get rows, and turns its splits into cuts on the way. */
final class Tightening implements Tightener {
  private final PassState state;
  private final Rows rows;
  private final Propagation propagation;
  private final BooleanSupplier stop;
  private @Nullable Split splits;
  private int firstStage;
  private boolean root;
  private boolean cuttable;

  Tightening(PassState state, Rows rows, Propagation propagation, BooleanSupplier stop) {
    this.state = state;
    this.rows = rows;
    this.propagation = propagation;
    this.stop = stop;
  }

  /** Starts a pass whose input has its range. The stages before {@code firstStage} get no rows. */
  void start(@Nullable Split splits, int firstStage, boolean root) {
    this.splits = splits;
    this.firstStage = firstStage;
    this.root = root;
    // Cuts keep this box, although an activation on the input may narrow its range later on.
    cuttable = rows.cuts.fitBox();
  }

  /** Whether the box has few enough free inputs for cuts. */
  boolean isCuttable() {
    return cuttable;
  }

  /** Whether rows are bounded within the splits, and not over the whole box. */
  boolean isCut() {
    return splits != null && cuttable;
  }

  @Override
  public Pass gbounds(StageBounds bounds) {
    int stage = bounds.stage.index;
    if ((isCut() && !cut(stage)) || !bounds.intersect(state.ranges)) {
      return Pass.EMPTY;
    }
    // A cut also narrows the split neuron's neighbours.
    boolean withRows = stage >= firstStage - (isCut() ? 1 : 0);
    if (withRows && !(root ? propagation.first(bounds) : propagation.again(bounds))) {
      return Pass.EMPTY;
    }
    return stop.getAsBoolean() ? Pass.STOPPED : Pass.LINEARIZED;
  }

  @Override
  public Pass neurons(Stage stage, int tensor, int[] neurons, int count) {
    if (isCut() && !cut(stage.index)) {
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
    if (stop.getAsBoolean()) {
      Arrays.fill(lower, Double.NEGATIVE_INFINITY);
      Arrays.fill(upper, Double.POSITIVE_INFINITY);
      return;
    }
    rows.clear(2 * count);
    for (int k = 0; k < count; k++) {
      rows.add(2 * k, -1, forms[k]);
      rows.add(2 * k + 1, 1, forms[k]);
    }
    rows.sweep();
    for (int k = 0; k < count; k++) {
      lower[k] = -rows.bound(2 * k);
      upper[k] = rows.bound(2 * k + 1);
    }
  }

  /** Turns a stage's splits into cuts, and returns false if no input meets them. */
  private boolean cut(int stage) {
    int count = 0;
    for (Split split = splits; split != null; split = split.earlier) {
      count += split.stage == stage ? 1 : 0;
    }
    count = Math.min(count, state.layout.block);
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
    rows.sweep();
    for (int row = 0; row < count; row++) {
      if (!rows.cut(row)) {
        return false;
      }
    }
    return true;
  }
}
