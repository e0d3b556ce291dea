package org.hexagondiff.bound;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.hexagondiff.Region;
import org.hexagondiff.Testdata;
import org.hexagondiff.activation.Activations;
import org.hexagondiff.bound.op.Pass;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Node;
import org.junit.jupiter.api.Test;

/** Neurons that no output depends on get no rows, and the bounds lose nothing by it. */
class NeededTest {
  @Test
  void aTransformersPassIsNoLooserAndNoDearer() {
    Differences rows =
        new Differences(
            Testdata.graph("vit_pomt", "first"), Testdata.graph("vit_pomt", "second"), false);
    Region box = Testdata.region("vit_pomt", "box");
    assertEquals(Pass.LINEARIZED, rows.workspace.root(box.lower(0), box.upper(0)));
    long work = rows.workspace.work();
    double[] bounds = rows.cheap().clone();
    assertTrue(Arrays.stream(bounds).allMatch(bound -> bound < 0.0091), Arrays.toString(bounds));
    assertTrue(work < 4e8, "multiplications: " + work);

    assertEquals(Pass.LINEARIZED, rows.workspace.wholeRoot(box.lower(0), box.upper(0)));
    assertArrayEquals(rows.cheap(), bounds, 1e-9);
  }

  @Test
  void aSingleInputNeedsFewRows() {
    Differences rows =
        new Differences(
            Testdata.graph("mlp_gelu_fp16w", "first"),
            Testdata.graph("mlp_gelu_fp16w", "second"),
            false);
    double[] point = Testdata.region("mlp_gelu_fp16w", "box").lower(0);
    assertEquals(Pass.LINEARIZED, rows.workspace.root(point, point));
    long work = rows.workspace.work();
    double[] bounds = rows.cheap().clone();

    double[] beside = point.clone();
    beside[0] = Math.nextUp(beside[0]);
    long before = rows.workspace.work();
    assertEquals(Pass.LINEARIZED, rows.workspace.root(point, beside));
    assertTrue(2 * work < rows.workspace.work() - before, "multiplications: " + work);
    assertArrayEquals(rows.cheap(), bounds, 1e-8);
  }

  @Test
  void aSpareNeuronGetsRowsWhereItsIntervalLeavesTheDomain() {
    Differences rows = new Differences(logarithms(1), logarithms(2), false);
    assertEquals(Pass.LINEARIZED, rows.workspace.root(new double[] {0}, new double[] {8}));
    assertEquals(Math.log(2), rows.cheap()[0], 1e-6);
  }

  /** Takes two logarithms, and drops that of {@code x - x + 1}. */
  private static Graph logarithms(double kept) {
    List<Node> nodes =
        Stream.of(
                new Layer.Input(1),
                new Layer.Dense(0, new double[] {1, 1}, new double[2]),
                new Layer.Dense(1, new double[] {0, 1, 0, -1}, new double[] {kept, 1}),
                new Layer.Nonlinear(2, 2, Activations.LOG),
                new Layer.Sparse(3, new int[] {0, 1}, new int[1], new double[] {1}, new double[1]))
            .map(layer -> new Node("", layer))
            .toList();
    return new Graph(nodes, 4, 4);
  }
}
