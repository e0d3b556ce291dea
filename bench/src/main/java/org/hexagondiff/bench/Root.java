package org.hexagondiff.bench;

import java.util.Arrays;
import org.hexagondiff.bound.Plan;
import org.hexagondiff.bound.Workspace;
import org.hexagondiff.bound.op.Pass;
import org.hexagondiff.bound.rows.Form;
import org.hexagondiff.bound.rows.Objective;
import org.hexagondiff.pair.Pair;
import org.hexagondiff.runtime.RuntimeModel;
import org.hexagondiff.search.Prover;

/**
 * A pass that linearizes every layer over a box, and bounds a block of the outputs' differences.
 */
final class Root {
  private final Workspace workspace;
  private final Objective[] rows;
  private final double[] bounds;
  private final double[] lower;
  private final double[] upper;

  Root(Subject subject) {
    lower = subject.region().lower(0);
    upper = subject.region().upper(0);
    Pair matched = new Prover(subject.first(), subject.second(), RuntimeModel.REAL).matching();
    int x = matched.first().output();
    int y = matched.second().output();
    workspace =
        new Workspace(
            new Plan(matched, new int[] {x, y}, matched.nodes().size(), RuntimeModel.REAL),
            () -> false);
    rows = new Objective[Math.min(workspace.block(), 2 * subject.first().outputSize())];
    for (int row = 0; row < rows.length; row++) {
      int sign = row % 2 == 0 ? 1 : -1;
      rows[row] = new Objective(new Form(2, 0).plus(sign, y, row / 2).plus(-sign, x, row / 2));
    }
    bounds = new double[rows.length];
  }

  double[] run() {
    if (workspace.root(lower, upper) != Pass.LINEARIZED) {
      throw new IllegalStateException("the pass did not finish");
    }
    Arrays.fill(bounds, Double.POSITIVE_INFINITY);
    workspace.objectives.bound(rows, rows.length, bounds);
    return bounds;
  }
}
