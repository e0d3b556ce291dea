package org.hexagondiff.bound;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.nio.file.Path;
import java.util.Arrays;
import org.hexagondiff.bound.rows.Objective;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.model.Choices;
import org.hexagondiff.onnx.OnnxReader;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A row alone in its block takes other kernels through wide layers, to the same bound. */
class LoneRowTest {
  @ParameterizedTest
  @ValueSource(strings = {"mlp_relu_fp16w", "mlp_tanh_fp16w", "mlp_distilled"})
  void itIsBoundedAndOptimisedAsInABlock(String pair) {
    Differences rows = new Differences(graph(pair, "first"), graph(pair, "second"), false);
    double[] lower = new double[64];
    double[] upper = new double[64];
    Arrays.setAll(lower, i -> i % 7 / 8.0);
    Arrays.setAll(upper, i -> lower[i] + (i % 5 == 0 ? 0 : 0.05));
    rows.workspace.root(lower, upper);
    for (Objective objective : rows.rows) {
      double cheap = bound(rows, objective, 2, 1);
      double optimised = bound(rows, objective, 2, 3);
      assertEquals(cheap, bound(rows, objective, 1, 1), 1e-11);
      assertEquals(optimised, bound(rows, objective, 1, 3), 1e-9);
      assertTrue(optimised <= cheap);
    }
  }

  private static double bound(Differences rows, Objective objective, int copies, int steps) {
    double[] bounds = {Double.POSITIVE_INFINITY, Double.POSITIVE_INFINITY};
    Objective[] block = {objective, objective};
    rows.workspace.objectives.optimise(
        block, copies, null, null, steps, Double.NEGATIVE_INFINITY, bounds);
    return bounds[0];
  }

  private static Graph graph(String pair, String which) {
    return OnnxReader.read(Path.of("..", "testdata", pair, which + ".onnx"), Choices.NONE).graph();
  }
}
