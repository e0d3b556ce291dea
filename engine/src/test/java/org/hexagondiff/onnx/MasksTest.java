package org.hexagondiff.onnx;

import static org.hexagondiff.onnx.Sketch.floats;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.hexagondiff.LoadOptions;
import org.hexagondiff.Network;
import org.hexagondiff.NetworkPair;
import org.hexagondiff.Options;
import org.hexagondiff.Property;
import org.hexagondiff.Region;
import org.hexagondiff.Verdict;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.model.Choices;
import org.hexagondiff.runtime.RuntimeModel;
import org.junit.jupiter.api.Test;

/** A masked entry is dropped, and nothing is concluded where it could win. */
class MasksTest {
  private static Network load(Sketch sketch) {
    return Network.load(Sketch.bytes(sketch.model()), LoadOptions.defaults());
  }

  /** The larger of the first value, and the second under a mask. */
  private static Sketch larger(Sketch sketch, float mask) {
    return sketch.then("Add", floats(0, mask)).then("ReduceMax");
  }

  private static Verdict verdict(Sketch first, Sketch second, double reach, double epsilon) {
    Region region = Region.box(new double[] {0, reach / 2}, new double[] {1, reach});
    Options options = Options.defaults().withMaxSubproblems(20);
    return NetworkPair.prepare(load(first), load(second))
        .verify(region, Property.epsilon(epsilon), options)
        .verdict();
  }

  @Test
  void aFiniteMaskHoldsOnlyForValuesThatCannotOutweighIt() {
    for (int kind = 0; kind < 3; kind++) {
      for (float shift : new float[] {0, 0.001f}) {
        Sketch finite = larger(stem(kind), -1e38f);
        Sketch infinite = larger(stem(kind), Float.NEGATIVE_INFINITY).then("Add", shift);
        double reach = kind == 2 ? 3e28 : 3e38;
        assertEquals(Verdict.EQUIVALENT, verdict(finite, infinite, 1, 0.01));
        assertEquals(Verdict.UNKNOWN, verdict(finite, infinite, reach, 0.01));
        assertEquals(Verdict.UNKNOWN, verdict(infinite, finite, reach, 0.01));
        assertEquals(Verdict.EQUIVALENT, verdict(finite, finite, reach, 0));
      }
    }
  }

  /** The input itself, a layer that stays in the graph, and a scale that is dropped with a row. */
  private static Sketch stem(int kind) {
    Sketch sketch = new Sketch(13, 2);
    return kind == 0
        ? sketch
        : kind == 1 ? sketch.then("Relu") : sketch.then("Mul", floats(1, 1e10f));
  }

  @Test
  void noCounterexampleRestsOnAnEntryThatWins() {
    Sketch masked = larger(new Sketch(13, 2), -1e38f);
    Sketch second = new Sketch(13, 2).then("Gather", Sketch.longs(1)).then("Sub", 1e38f);
    assertEquals(Verdict.UNKNOWN, verdict(masked, second, 3e38, 1e30));
  }

  @Test
  void minusInfinityFeedsAFunctionThatVanishesThere() {
    for (String kind : List.of("Relu", "Exp", "Sigmoid", "Softplus")) {
      double[] input = {0.5, 7};
      double kept = load(new Sketch(13, 2).then(kind)).evaluate(input)[0];
      Sketch masked = new Sketch(13, 2).then("Add", floats(0, Float.NEGATIVE_INFINITY)).then(kind);
      assertArrayEquals(new double[] {kept, 0}, load(masked).evaluate(input), 0, kind);
    }
  }

  /** The softmax of the last result's values below 1. */
  private static Sketch hidden(Sketch sketch, float mask) {
    Object scores = Sketch.resultOf(sketch.graph.getNodeCount() - 1);
    return sketch.then("Less", 1).then("Where", scores, mask).then("Softmax");
  }

  @Test
  void aComputedMaskIsCheckedToo() {
    Sketch finite = hidden(new Sketch(13, 2).then("Relu"), -1e38f);
    assertTrue(graph(finite).nodes().stream().anyMatch(node -> node.ceiling().size() < 1e38));
    Sketch infinite = hidden(new Sketch(13, 2).then("Relu"), Float.NEGATIVE_INFINITY);
    assertTrue(graph(infinite).nodes().stream().noneMatch(node -> node.ceiling().size() < 1e38));
  }

  @Test
  void aComputedMaskMayFollowPruningAndCarriesARuntimesSoftmaxError() {
    Sketch sketch =
        hidden(
            new Sketch(13, 4).then("TopK", Sketch.longs(3)).also("places"),
            Float.NEGATIVE_INFINITY);
    assertArrayEquals(
        new double[] {0, 0.5, 0.5}, load(sketch).evaluate(new double[] {0, 2, -1, 0}), 1e-12);
    assertTrue(
        graph(sketch).nodes().stream()
            .anyMatch(
                node ->
                    node.layer() instanceof Layer.Product
                        && node.drift() > RuntimeModel.FLOAT32.softmax(3)));
  }

  /** The softmax of three scores of which those above 1 are hidden, before or after a padding. */
  private static Sketch padded(float pad, float mask, boolean padsFirst) {
    Sketch sketch = new Sketch(13, 3).then("Greater", 1);
    return padsFirst
        ? sketch
            .node("Add", "x", pad)
            .node("Where", Sketch.resultOf(0), mask, Sketch.LAST)
            .then("Softmax")
        : sketch.then("Where", mask, "x").then("Add", pad).then("Softmax");
  }

  @Test
  void aHiddenScoreHasWeightInARowThatIsMaskedThroughout() {
    float low = -Float.MAX_VALUE;
    double[] x = {0, 0.5, 2};
    double[] open = {0.5, 0.5, 0};
    double third = 1.0 / 3;
    assertArrayEquals(
        new double[] {third, third, third}, load(padded(low, low, true)).evaluate(x), 1e-12);
    assertArrayEquals(open, load(padded(low, low, false)).evaluate(x), 1e-12);
    assertArrayEquals(open, load(padded(-1e38f, low, true)).evaluate(x), 1e-12);
    // Here the hidden score takes all the weight, which the graph cannot show.
    NetworkPair pair =
        NetworkPair.prepare(load(padded(low, -1e38f, true)), load(padded(low, -1e38f, false)));
    Options options = Options.defaults().withMaxSubproblems(20);
    assertEquals(
        Verdict.UNKNOWN, pair.verify(Region.box(x, x), Property.epsilon(0.1), options).verdict());
  }

  private static Graph graph(Sketch sketch) {
    return OnnxReader.read(Sketch.bytes(sketch.model()), Choices.NONE).graph();
  }
}
