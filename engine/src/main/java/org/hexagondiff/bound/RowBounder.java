package org.hexagondiff.bound;

import java.util.Arrays;
import java.util.function.BooleanSupplier;
import org.hexagondiff.bound.op.PassState;
import org.hexagondiff.bound.op.Rows;
import org.hexagondiff.bound.optimise.Optimiser;
import org.hexagondiff.bound.optimise.Tuning;
import org.hexagondiff.bound.packed.Link;
import org.hexagondiff.bound.rows.Form;
import org.hexagondiff.bound.rows.Objective;
import org.jspecify.annotations.Nullable;

/** What one thread needs to bound blocks of rows: their strips, and an optimiser on demand. */
final class RowBounder {
  final Rows rows;

  private final PassState state;
  private final BooleanSupplier stop;
  private final Objective[] objectives;
  private final double[] best;
  private @Nullable Optimiser optimiser;

  RowBounder(PassState state, BooleanSupplier stop) {
    this.state = state;
    this.stop = stop;
    rows = new Rows(state);
    best = new double[state.layout.block];
    objectives = new Objective[best.length];
    for (int row = 0; row < best.length; row++) {
      objectives[row] = new Objective(new Form(2, 0));
    }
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

  /** Answers a block of requests with so many gradient steps, or with none by the cheap pass. */
  void bound(Requests requests, int from, int count, int steps) {
    if (steps > 0) {
      optimise(requests, from, count, steps);
      return;
    }
    Link link = requests.link;
    if (link == null || !rows.sweepPacked(link, requests.axis, requests.sides, from, count)) {
      add(requests, from, count);
      rows.sweep(link == null);
    }
    for (int row = 0; row < count; row++) {
      requests.answer(from + row, rows.bound(row));
    }
  }

  private void add(Requests requests, int from, int count) {
    rows.clear(count);
    Form[] forms = requests.forms;
    for (int row = 0; row < count; row++) {
      if (forms == null) {
        rows.add(row, 1, requests.write(from + row, objectives[0].lead()));
      } else {
        rows.add(row, requests.sign(from + row), forms[requests.sides[from + row] >> 1]);
      }
    }
  }

  private void optimise(Requests requests, int from, int count, int steps) {
    for (int row = 0; row < count; row++) {
      requests.write(from + row, objectives[row].lead());
    }
    Arrays.fill(best, Double.POSITIVE_INFINITY);
    optimiser().run(objectives, count, null, Tuning.COLD, steps, Double.NEGATIVE_INFINITY, best);
    for (int row = 0; row < count; row++) {
      requests.answer(from + row, best[row]);
    }
  }
}
