package org.hexagondiff.bound;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.hexagondiff.activation.Activations;
import org.hexagondiff.bound.op.Pass;
import org.hexagondiff.bound.stage.Snapshot;
import org.hexagondiff.bound.stage.Split;
import org.hexagondiff.eval.Evaluator;
import org.hexagondiff.graph.Activation;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Node;
import org.hexagondiff.graph.Refusal;
import org.junit.jupiter.api.Test;

/** Splits where a function jumps, and twins whose activations are not quite equal. */
class SplitsTest {
  private static Graph of(Layer... layers) {
    List<Node> nodes = new ArrayList<>(List.of(new Node("input", new Layer.Input(1))));
    for (Layer layer : layers) {
      nodes.add(new Node("layer", layer));
    }
    return new Graph(nodes, layers.length, layers.length);
  }

  private static Graph zero() {
    return of(new Layer.Dense(0, new double[1], new double[1]));
  }

  /** The range of the second output on each side of the split that the pass asks for. */
  private static double[] rangesAfterSplit(Graph second, double from, double to) {
    Differences rows = new Differences(zero(), second, false);
    double[] lower = {from};
    double[] upper = {to};
    rows.workspace.root(lower, upper);
    rows.optimised(null, 2);
    Snapshot root = rows.workspace.snapshot(null);
    double[] ranges = new double[4];
    int at = 0;
    for (Split side : rows.workspace.objectives.splitChoice(0).after(null)) {
      assertEquals(
          Pass.LINEARIZED, rows.workspace.child(lower, upper, root, side, side.nextStage()));
      ranges[at++] = -rows.cheap()[1];
      ranges[at++] = rows.bounds[0];
    }
    return ranges;
  }

  @Test
  void aSplitPinsAQuantiserOnBothSides() {
    Graph rounding = of(new Layer.Quantize(0, new double[] {0.1}));
    assertArrayEquals(
        new double[] {0.2, 0.2, 0.3, 0.3}, rangesAfterSplit(rounding, 0.21, 0.29), 1e-9);
  }

  @Test
  void aQuantiserIsSplitOnlyBetweenTwoValues() {
    Differences rows =
        new Differences(zero(), of(new Layer.Quantize(0, new double[] {0.5})), false);
    assertEquals(0, rows.workspace.split(at(0.75), null).index);
    assertThrows(Refusal.class, () -> rows.workspace.split(at(0.6), null));
  }

  private static Split.Choice at(double point) {
    return new Split.Choice(0, 0, Split.Axis.X, point, true, 1, 1);
  }

  @Test
  void aSplitDecidesAStepOnBothSides() {
    for (Activation step : List.of(Activations.STEP_ABOVE, Activations.STEP_FROM)) {
      Graph second = of(new Layer.Nonlinear(0, 1, step));
      assertArrayEquals(new double[] {0, 0, 1, 1}, rangesAfterSplit(second, -1, 2), 1e-9);
    }
  }

  /** A root that fails before it reaches a product must not leave the choice of beta to a child. */
  @Test
  void childrenKeepTheScaleThatTheirRootChoseForAFactor() {
    Differences rows = new Differences(scaledSquare(1, 0), scaledSquare(2, 0.0625), false);
    Workspace workspace = rows.workspace;
    double[] lower = {2};
    workspace.root(lower, new double[] {9});
    Snapshot root = workspace.snapshot(null);
    assertEquals(Pass.OVERFLOW, workspace.root(new double[] {-1}, lower));
    double[] upper = {2.125};
    workspace.child(lower, upper, root, null, 0);
    assertEquals(Pass.LINEARIZED, workspace.child(lower, upper, workspace.snapshot(root), null, 0));
    Evaluator evaluator = new Evaluator(new Graph(rows.pair.nodes(), 0, 0));
    evaluator.evaluate(lower);
    double[][] values = new double[rows.pair.nodes().size()][];
    Arrays.setAll(values, evaluator::values);
    assertNull(Exclusions.first(workspace, values));
  }

  private static Graph scaledSquare(double scale, double shift) {
    return of(
        new Layer.Nonlinear(0, 1, Activations.LOG),
        new Layer.Dense(1, new double[] {scale}, new double[] {shift}),
        new Layer.Product(2, 2, 1, 1, 1, 1, Double.POSITIVE_INFINITY));
  }

  @Test
  void spellingsOfGeluAreTwinsAndKeepTheirDifference() {
    List<Activation> firsts = List.of(Activations.GELU, Activations.GELU_TANH);
    List<Activation> seconds =
        List.of(Activations.geluDividedBy(1.4140625), Activations.geluTanh(0.7979, 0.04471));
    for (int k = 0; k < firsts.size(); k++) {
      Activation f = firsts.get(k);
      Activation g = seconds.get(k);
      Differences rows =
          new Differences(
              of(new Layer.Nonlinear(0, 1, f)), of(new Layer.Nonlinear(0, 1, g)), false);
      rows.workspace.root(new double[] {-6}, new double[] {6});
      double[] bounds = rows.cheap();
      for (double x = -6; x <= 6; x += 0.01) {
        double difference = g.value(x) - f.value(x);
        assertTrue(-bounds[1] <= difference && difference <= bounds[0]);
      }
      assertTrue(bounds[0] < 1e-4 && bounds[1] < 1e-4, Arrays.toString(bounds));
    }
  }
}
