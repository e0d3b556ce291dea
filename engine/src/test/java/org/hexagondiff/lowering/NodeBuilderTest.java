package org.hexagondiff.lowering;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import org.hexagondiff.eval.Evaluator;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Grid;
import org.hexagondiff.tensor.Value;
import org.junit.jupiter.api.Test;

/** The lowerings as a reader calls them, with no file behind them. */
class NodeBuilderTest {
  private static final double[] ROW = {1, 2, 3, 4, 5, 6};
  private static final Constant NO_BIAS = Constant.scalar(0);

  private final GraphBuilder graph = new GraphBuilder(ROW.length);
  private final NodeBuilder node = new NodeBuilder(graph, "node", false);
  private final Computed x =
      new Computed(ElementType.FLOAT32, new int[] {1, 1, ROW.length}, GraphBuilder.INPUT);

  @Test
  void samePaddingPutsItsOddZeroOnEitherSide() {
    Constant weights = weights(100, 10, 1);
    Kernel after = kernel(3, 2).same(x.shape(), true);
    Kernel before = kernel(3, 2).same(x.shape(), false);
    assertGives(Convolutions.of(node, x, weights, NO_BIAS, after, 1), 123, 345, 560);
    assertGives(Convolutions.of(node, x, weights, NO_BIAS, before, 1), 12, 234, 456);
  }

  @Test
  void samePaddingMayLeaveTheEndUnread() {
    Kernel kernel = kernel(1, 3).same(x.shape(), true);
    assertGives(Convolutions.of(node, x, weights(2), NO_BIAS, kernel, 1), 2, 8);
  }

  @Test
  void aTransposedConvolutionIsCutToItsLength() {
    Value y =
        Convolutions.transposed(node, x, weights(1, 10), NO_BIAS, kernel(2, 2), 1, new int[] {5});
    assertGives(y, 1, 10, 2, 20, 3);
  }

  @Test
  void aMeanCountsThePaddingOnlyIfAsked() {
    Kernel kernel = kernel(4, 4).same(x.shape(), true);
    assertGives(Pooling.of(node, Aggregate.MEAN, x, kernel, false), 2, 5);
    assertGives(Pooling.of(node, Aggregate.MEAN, x, kernel, true), 1.5, 3.75);
  }

  @Test
  void quantisingRoundsToEvenAndSaturates() {
    Constant zero = Constant.scalar(ElementType.INT8, 125);
    Grid grid = Quantization.gridOf(node, Constant.scalar(2), zero, x.shape(), 0, 0);
    assertGives(
        Quantization.quantized(node, x, grid, ElementType.FLOAT32, true),
        125,
        126,
        127,
        127,
        127,
        127);
  }

  @Test
  void aStrideOfZeroIsRefused() {
    assertThrows(Refusal.class, () -> kernel(1, 0));
  }

  private static Kernel kernel(int taps, int stride) {
    return new Kernel(new int[] {taps}, new int[] {stride}, new int[] {1}, new int[2], false);
  }

  private static Constant weights(double... values) {
    return new Constant(ElementType.FLOAT32, new int[] {1, 1, values.length}, values);
  }

  private void assertGives(Value y, double... expected) {
    int output = NodeBuilder.exit(graph, "output", node.finished(y, 0, false));
    assertArrayEquals(expected, new Evaluator(graph.build(output)).evaluate(ROW), 1e-12);
  }
}
