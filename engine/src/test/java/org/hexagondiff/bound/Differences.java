package org.hexagondiff.bound;

import java.util.Arrays;
import java.util.function.BooleanSupplier;
import org.hexagondiff.bound.rows.Form;
import org.hexagondiff.bound.rows.Objective;
import org.hexagondiff.bound.stage.Split;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.pair.Matcher;
import org.hexagondiff.pair.Pair;
import org.hexagondiff.runtime.RuntimeModel;

/** A workspace with a row for each output's difference, and one for its negative. */
final class Differences {
  final Pair pair;
  final Plan plan;
  final Workspace workspace;
  final Objective[] rows;
  final double[] bounds;

  Differences(Graph first, Graph second, boolean float32) {
    this(first, second, float32, null);
  }

  Differences(Graph first, Graph second, boolean float32, Plan.Forced forced) {
    this(first, second, float32, forced, () -> false);
  }

  Differences(
      Graph first, Graph second, boolean float32, Plan.Forced forced, BooleanSupplier stop) {
    pair = Matcher.match(first, second, !float32, () -> false);
    int x = pair.first().output();
    int y = pair.second().output();
    plan =
        new Plan(
            pair,
            new int[] {x, y},
            pair.nodes().size(),
            float32 ? RuntimeModel.FLOAT32 : RuntimeModel.REAL);
    workspace = new Workspace(forced == null ? plan : new Plan(plan, forced), stop);
    rows = new Objective[2 * first.outputSize()];
    Arrays.setAll(
        rows, r -> new Objective(new Form(2, 0).plus(sign(r), y, r / 2).plus(-sign(r), x, r / 2)));
    bounds = new double[rows.length];
  }

  static int sign(int row) {
    return row % 2 == 0 ? 1 : -1;
  }

  double[] cheap() {
    Arrays.fill(bounds, Double.POSITIVE_INFINITY);
    workspace.objectives.bound(rows, rows.length, bounds);
    return bounds;
  }

  double[] optimised(Split splits, int steps) {
    Arrays.fill(bounds, Double.POSITIVE_INFINITY);
    workspace.objectives.optimise(
        rows, rows.length, splits, null, steps, Double.NEGATIVE_INFINITY, bounds);
    return bounds;
  }
}
