package org.hexagondiff.bound;

import java.util.function.BooleanSupplier;
import org.hexagondiff.bound.op.PassState;
import org.hexagondiff.bound.op.Rows;
import org.hexagondiff.bound.optimise.Optimiser;
import org.hexagondiff.bound.optimise.Tuning;
import org.jspecify.annotations.Nullable;

/** What one thread needs to bound blocks of rows: their strips, and an optimiser on demand. */
final class RowBounder {
  final Rows rows;

  private final PassState state;
  private final BooleanSupplier stop;
  private @Nullable Optimiser optimiser;

  RowBounder(PassState state, BooleanSupplier stop) {
    this.state = state;
    this.stop = stop;
    rows = new Rows(state);
  }

  /** One for another thread, which sweeps through the same pass but knows none of its cuts. */
  RowBounder helper() {
    return new RowBounder(state, stop);
  }

  Optimiser optimiser() {
    if (optimiser == null) {
      optimiser = new Optimiser(state, rows, stop);
    }
    return optimiser;
  }

  long work() {
    return rows.work() + (optimiser == null ? 0 : optimiser.work());
  }

  /** Lowers a block's bounds with so many gradient steps, or with none by the cheap pass. */
  void bound(RowBlock block, int steps) {
    int count = block.count;
    if (steps > 0) {
      optimiser()
          .run(
              block.objectives,
              count,
              null,
              Tuning.COLD,
              steps,
              Double.NEGATIVE_INFINITY,
              block.best);
      return;
    }
    rows.clear(count);
    for (int row = 0; row < count; row++) {
      rows.add(row, block.factors[row], block.forms[row]);
    }
    rows.sweep();
    for (int row = 0; row < count; row++) {
      block.best[row] = rows.bound(row);
    }
  }
}
