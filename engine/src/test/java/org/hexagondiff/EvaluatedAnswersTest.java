package org.hexagondiff;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Node;
import org.junit.jupiter.api.Test;

/** Answers that rest on runs in doubles and in float32, and those that must not. */
class EvaluatedAnswersTest {
  private static final Options FEW =
      Options.defaults().withMaxSubproblems(2).withOptimisation(false);
  private static final int DEPTH = 40;
  private static final double[] SAMPLE = {0.5, -0.25, 0.125, 0.75};
  private static final Region POINT = Region.box(SAMPLE, SAMPLE);

  @Test
  void depthDoesNotHideACounterexample() {
    NetworkPair pair = NetworkPair.prepare(deep(32, 0), deep(32, 1));
    for (Neighbourhood near :
        List.of(Neighbourhood.none().withRadius(1e-3), Neighbourhood.none().withShift(1e-3))) {
      Result result = pair.verify(near.around(SAMPLE), Property.epsilon(0.5), FEW);
      assertEquals(Verdict.DIFFERENT, result.verdict());
      assertTrue(result.evaluated() && result.notes().get(0).contains("evaluated"));
      Witness witness = result.counterexample().orElseThrow();
      assertEquals(1, witness.second()[0] - witness.first()[0], 1e-9);
    }
  }

  @Test
  void aPointIsDecidedOnBothSidesBeforeAnyMatching() {
    NetworkPair pair = NetworkPair.prepare(deep(72, 0), deep(72, 1));
    Result above = pair.verify(POINT, Property.epsilon(1.001), FEW);
    assertEquals(Verdict.EQUIVALENT, above.verdict());
    assertTrue(above.evaluated());
    assertEquals(1, above.found().orElseThrow(), 1e-9);
    assertTrue(1 < above.bound().orElseThrow() && above.bound().orElseThrow() < 1.001);
    assertEquals(Verdict.DIFFERENT, pair.verify(POINT, Property.epsilon(0.999), FEW).verdict());
    assertEquals(Verdict.EQUIVALENT, pair.bound(POINT, Norm.L2, 0.01, FEW).verdict());
    assertFalse(pair.isMatched());
  }

  @Test
  void aMarginWithinTheRunsDisagreementDecidesNothing() {
    NetworkPair pair = NetworkPair.prepare(scaled(32, 1), scaled(32, 1 + 0x1p-30));
    Result result = pair.verify(POINT, Property.epsilon(0), FEW);
    assertEquals(Verdict.UNKNOWN, result.verdict());
    assertFalse(result.outlook().orElseThrow().moreTimeHelps());
  }

  @Test
  void neitherARegionNorFloat32IsEverProvedByRuns() {
    NetworkPair pair = NetworkPair.prepare(scaled(72, 1), scaled(72, 1.001));
    Property loose = Property.epsilon(0.1);
    assertTrue(pair.verify(POINT, loose, FEW).evaluated());
    Region tiny = Neighbourhood.none().withRadius(1e-12).around(SAMPLE);
    assertFalse(pair.verify(tiny, loose, FEW).evaluated());
    assertFalse(pair.verify(POINT, loose, FEW.withArithmetic(Arithmetic.FLOAT32)).evaluated());
  }

  @Test
  void blameDoesNotCallAnEvaluatedAnswerProved() {
    NetworkPair pair = NetworkPair.prepare(deep(72, 0), deep(72, 1));
    Blame blame = Blame.of(pair, List.of(POINT), Property.epsilon(1.001), FEW);
    assertEquals(Blame.Keep.Status.MEASURED, blame.keep().orElseThrow().status());
  }

  @Test
  void aTieInEveryRunIsNotTakenForOne() {
    // The second's other class wins by less than any run can see.
    Result result =
        NetworkPair.prepare(headed(new double[2], 1, 1), headed(new double[] {0, 1e-30}, 1, 1))
            .verify(POINT, Property.top1(), FEW);
    assertEquals(Verdict.UNKNOWN, result.verdict());
  }

  @Test
  void aShallowCancellationThatFoolsEveryRunIsNoCounterexample() {
    Network plain = Network.builder(1).dense(new double[][] {{1}}, new double[1]).build();
    Network absorbing =
        Network.builder(1)
            .dense(new double[][] {{1}}, new double[] {0x1p80})
            .dense(new double[][] {{1}}, new double[] {-0x1p80})
            .build();
    Region one = Region.box(new double[] {1}, new double[] {1});
    Result result = NetworkPair.prepare(plain, absorbing).verify(one, Property.epsilon(0.5), FEW);
    assertNotEquals(Verdict.DIFFERENT, result.verdict());
  }

  @Test
  void aQuantiserNearATieMakesTheRunsDisagree() {
    // In real numbers both round to 1, but every plain run loses the nudge and rounds 0.5 to 0.
    Result result =
        NetworkPair.prepare(rounded(0.75, 0), rounded(0.5, 1e-30))
            .verify(POINT, Property.epsilon(0.5), FEW);
    assertNotEquals(Verdict.DIFFERENT, result.verdict());
  }

  @Test
  void anOverflowInFloat32IsNotEvaluatedAway() {
    Result result =
        NetworkPair.prepare(scaled(72, 1e60), scaled(72, 1.001e60))
            .verify(POINT, Property.epsilon(1e59), FEW);
    assertFalse(result.evaluated());
  }

  @Test
  void layersGetNoBoundOnceTheTimeIsUp() {
    NetworkPair pair = Testdata.pair("mlp_relu_fp16w");
    Region box = Testdata.region("mlp_relu_fp16w", "box");
    int layers = pair.layerDifferences(box, box.lower(0)).size();
    List<Difference> late =
        pair.layerDifferences(box, box.lower(0), Options.defaults().withTimeout(Duration.ZERO));
    assertEquals(layers, late.size());
    assertTrue(late.stream().allMatch(each -> each.found().isPresent() && each.bound().isEmpty()));
  }

  /** Tanh layers that keep the size of their values, so that only intervals grow. */
  private static Network.Builder trunk(int width) {
    SplittableRandom random = new SplittableRandom(1);
    Network.Builder layers = Network.builder(SAMPLE.length);
    for (int depth = 0, inputs = SAMPLE.length; depth < DEPTH; depth++, inputs = width) {
      double size = Math.sqrt(3.0 / inputs);
      double[][] weights = new double[width][inputs];
      for (double[] row : weights) {
        Arrays.setAll(row, i -> (float) random.nextDouble(-size, size));
      }
      layers.dense(weights, new double[width]).tanh();
    }
    return layers;
  }

  private static Network ending(int width, double[] biases, double... gains) {
    double[][] last = new double[gains.length][width];
    for (int j = 0; j < gains.length; j++) {
      last[j][0] = gains[j];
    }
    return trunk(width).dense(last, biases).build();
  }

  private static Network deep(int width, double bias) {
    return ending(width, new double[] {bias}, 1);
  }

  private static Network scaled(int width, double gain) {
    return ending(width, new double[1], gain);
  }

  private static Network headed(double[] biases, double... gains) {
    return ending(72, biases, gains);
  }

  /** A chain of identities, and then a quantiser on a constant plus a nudge times the input. */
  private static Network rounded(double constant, double nudge) {
    List<Node> nodes = new ArrayList<>(List.of(new Node("x", new Layer.Input(SAMPLE.length))));
    nodes.add(new Node("first", new Layer.Dense(0, new double[] {1, 0, 0, 0}, new double[1])));
    for (int t = 1; t < 8; t++) {
      nodes.add(new Node("same", new Layer.Dense(t, new double[] {1}, new double[1])));
    }
    nodes.add(new Node("near", new Layer.Dense(8, new double[] {nudge}, new double[] {constant})));
    nodes.add(new Node("level", new Layer.Quantize(9, new double[] {1})));
    return Networks.of(new Graph(nodes, 10, 10));
  }
}
