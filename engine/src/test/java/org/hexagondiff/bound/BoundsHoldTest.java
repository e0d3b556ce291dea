package org.hexagondiff.bound;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.hexagondiff.bound.RandomPair.Family;
import org.hexagondiff.bound.op.Pass;
import org.hexagondiff.bound.rows.Form;
import org.hexagondiff.bound.stage.Snapshot;
import org.hexagondiff.bound.stage.Split;
import org.hexagondiff.eval.Evaluator;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.query.Box;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every way of bounding a row stays above the row's values. */
class BoundsHoldTest {
  private static final int PAIRS = Integer.getInteger("pairs", 40);

  @ParameterizedTest
  @EnumSource(Family.class)
  void atTheRoot(Family family) {
    for (long seed = 0; seed < PAIRS; seed++) {
      RandomPair random = RandomPair.of(seed, family);
      Differences rows = new Differences(random.first(), random.second(), false);
      Box box = random.box();
      assertEquals(Pass.LINEARIZED, rows.workspace.root(box.lower(), box.upper()));
      double[] cheap = rows.cheap().clone();
      double[] optimised = rows.optimised(null, 6).clone();
      assertEquals(Pass.LINEARIZED, rows.workspace.optimiseGbounds(box.lower(), box.upper(), 3));
      double[] both = rows.optimised(null, 6).clone();

      SplittableRandom points = new SplittableRandom(seed);
      Evaluator evaluator = evaluator(rows);
      for (int k = 0; k < 60; k++) {
        evaluator.evaluate(k < rows.rows.length ? corner(rows, k, box) : random.sample(points));
        for (double[] bounds : List.of(cheap, optimised, both)) {
          assertAbove(rows, bounds, evaluator, seed);
        }
      }
    }
  }

  /**
   * Follows one input down the tree, so that it lies in ever smaller subproblems with tight bounds.
   */
  @ParameterizedTest
  @EnumSource(Family.class)
  void inEverySubproblemAroundAnInput(Family family) {
    int neuronSplits = 0;
    for (long seed = 0; seed < PAIRS; seed++) {
      RandomPair random = RandomPair.of(seed, family);
      Differences rows = new Differences(random.first(), random.second(), false);
      SplittableRandom choices = new SplittableRandom(seed);
      double[] point = random.sample(choices);
      Evaluator evaluator = evaluator(rows);
      evaluator.evaluate(point);
      double[] lower = random.box().lower().clone();
      double[] upper = random.box().upper().clone();
      rows.workspace.root(lower, upper);
      Snapshot snapshot = null;
      Split splits = null;
      for (int depth = 0; depth < 20; depth++) {
        assertAbove(rows, rows.cheap(), evaluator, seed);
        assertAbove(rows, rows.optimised(splits, 4), evaluator, seed);
        snapshot = rows.workspace.snapshot(snapshot);
        List<Split> sides =
            rows.workspace.objectives.splitChoice(choices.nextInt(rows.rows.length)).after(splits);
        Split newest = null;
        if (sides.isEmpty() || choices.nextInt(3) == 0) {
          halveAround(point, lower, upper);
        } else {
          newest =
              sides.get(Exclusions.holds(rows.plan, sides.get(0), values(rows, evaluator)) ? 0 : 1);
          splits = newest;
          neuronSplits++;
        }
        int firstStage = newest == null ? 0 : newest.nextStage();
        assertEquals(
            Pass.LINEARIZED,
            rows.workspace.child(lower, upper, snapshot, splits, firstStage),
            "seed " + seed);
      }
    }
    assertTrue(neuronSplits > PAIRS);
  }

  /** A split and a halving leave the first input a single point, after the cuts were laid out. */
  @Test
  void whereASplitNarrowsTheInputItself() {
    Differences rows = new Differences(rectifiedSum(1), rectifiedSum(2), false);
    Workspace workspace = rows.workspace;
    double[] lower = {-1, -1, -1};
    double[] upper = {1, 1, 1};
    workspace.root(lower, upper);
    Snapshot snapshot = workspace.snapshot(null);
    Split splits = null;
    for (int input = 0; input < 2; input++) {
      splits =
          workspace.split(new Split.Choice(0, input, Split.Axis.X, 0, input == 0, 1, 1), splits);
      workspace.child(lower, upper, snapshot, splits, 1);
      snapshot = workspace.snapshot(snapshot);
    }
    workspace.child(lower, new double[] {0, 1, 1}, snapshot, splits, 0);
    assertTrue(workspace.isNearlyLinear(3));
    Evaluator evaluator = evaluator(rows);
    evaluator.evaluate(new double[] {0, -0.5, 1});
    assertAbove(rows, rows.optimised(splits, 3), evaluator, 0);
  }

  private static Graph rectifiedSum(double lastWeight) {
    GraphBuilder builder = new GraphBuilder(3);
    int rectified = builder.activate("relu", GraphBuilder.INPUT, Rectifier.RELU);
    return builder.build(
        builder.dense("sum", rectified, new double[] {1, 1, lastWeight}, new double[1]));
  }

  @Test
  void andGradientStepsLowerThem() {
    double logRatio = 0;
    for (long seed = 0; seed < PAIRS; seed++) {
      RandomPair random = RandomPair.of(seed, Family.RECTIFIERS);
      Differences rows = new Differences(random.first(), random.second(), false);
      rows.workspace.root(random.box().lower(), random.box().upper());
      double cheap = rows.cheap()[0] + rows.bounds[1];
      logRatio += Math.log((rows.optimised(null, 20)[0] + rows.bounds[1]) / cheap);
    }
    assertTrue(Math.exp(logRatio / PAIRS) < 0.95, "ratio " + Math.exp(logRatio / PAIRS));
  }

  private static void halveAround(double[] point, double[] lower, double[] upper) {
    for (int i = 0; i < point.length; i++) {
      double middle = 0.5 * (lower[i] + upper[i]);
      (point[i] < middle ? upper : lower)[i] = middle;
    }
  }

  private static double[] corner(Differences rows, int row, Box box) {
    double[] corner = rows.workspace.objectives.slopes(row).clone();
    for (int i = 0; i < corner.length; i++) {
      corner[i] = corner[i] > 0 ? box.upper()[i] : box.lower()[i];
    }
    return corner;
  }

  private static double[][] values(Differences rows, Evaluator evaluator) {
    double[][] values = new double[rows.pair.nodes().size()][];
    Arrays.setAll(values, evaluator::values);
    return values;
  }

  private static Evaluator evaluator(Differences rows) {
    return new Evaluator(new Graph(rows.pair.nodes(), 0, 0));
  }

  private static void assertAbove(
      Differences rows, double[] bounds, Evaluator evaluator, long seed) {
    for (int row = 0; row < bounds.length; row++) {
      double value = value(rows.rows[row].lead(), evaluator);
      assertTrue(
          Double.isFinite(bounds[row]) && value <= bounds[row],
          "seed " + seed + ": " + value + " > " + bounds[row]);
    }
  }

  private static double value(Form form, Evaluator evaluator) {
    double value = form.constant;
    for (int k = 0; k < form.terms; k++) {
      value += form.coefficients[k] * evaluator.values(form.tensors[k])[form.neurons[k]];
    }
    return value;
  }
}
