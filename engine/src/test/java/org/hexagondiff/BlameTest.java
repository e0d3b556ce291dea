package org.hexagondiff;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.UnaryOperator;
import org.hexagondiff.Blame.Culprit;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Node;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.graph.Scaling;
import org.junit.jupiter.api.Test;

/** Pairs with one planted bad layer. */
class BlameTest {
  private static final Options OPTIONS =
      Options.defaults().withMaxSubproblems(1).withOptimisation(false);

  private final Random random = new Random(3);

  private static Blame blame(String name, Network second) {
    Region region = Neighbourhood.none().withShift(0.02).around(Testdata.samples(name).get(0));
    NetworkPair pair = NetworkPair.prepare(Testdata.network(name, "first"), second);
    return Blame.of(pair, region, Norm.LINF, OPTIONS);
  }

  private static Network planted(Graph graph, int tensor, Layer layer) {
    List<Node> nodes = new ArrayList<>(graph.nodes());
    Node old = nodes.get(tensor);
    nodes.set(tensor, new Node(old.name(), layer, old.derivation(), old.shape(), old.stored(), 0));
    return network(new Graph(nodes, graph.output(), graph.logits()));
  }

  private static Network network(Graph graph) {
    return Networks.of(graph);
  }

  private static void assertBlames(Blame blame, Blame.Kind kind, String name) {
    Culprit worst = blame.culprits().get(0);
    assertEquals(name, worst.name(), blame.toString());
    assertEquals(kind, worst.kind());
    assertTrue(worst.share() > 0.4, blame.toString());
    assertEquals(1, blame.culprits().stream().mapToDouble(Culprit::share).sum(), 1e-9);
    for (Culprit culprit : blame.culprits()) {
      assertTrue(culprit.found() <= culprit.bound().orElseThrow() + 1e-9, culprit.toString());
    }
    assertEquals(List.of(), blame.unmatched());
    assertTrue(blame.unexplained().orElseThrow() < 0.01 * worst.found(), blame.toString());
  }

  @Test
  void badWeightsAreNamedWhetherCoarseOrRuined() {
    String name = "mlp_weight_int8";
    Graph graph = Testdata.graph(name, "second");
    List<UnaryOperator<Double>> faults =
        List.of(w -> Math.rint(4 * w) / 4, w -> random.nextGaussian());
    for (int t = 1; t < graph.nodes().size(); t += 2) {
      Layer.Dense dense = (Layer.Dense) graph.layer(t);
      for (UnaryOperator<Double> fault : faults) {
        double[] weights = Arrays.stream(dense.weights()).map(fault::apply).toArray();
        Network second = planted(graph, t, new Layer.Dense(dense.input(), weights, dense.bias()));
        assertBlames(blame(name, second), Blame.Kind.WEIGHTS, (t - 1) + ".weight_q");
      }
    }
  }

  @Test
  void aBadBiasIsNamed() {
    Graph graph = Testdata.graph("mlp_true_fp16", "second");
    Layer.Dense dense = (Layer.Dense) graph.layer(5);
    Layer unbiased = new Layer.Dense(dense.input(), dense.weights(), new double[dense.size()]);
    Blame blame = blame("mlp_true_fp16", planted(graph, 5, unbiased));
    assertBlames(blame, Blame.Kind.WEIGHTS, "2.bias");
    assertTrue(blame.culprits().stream().anyMatch(each -> each.kind() == Blame.Kind.FLOAT16));
  }

  @Test
  void aCoarseQuantiserIsNamedAmongGoodOnes() {
    Graph graph = Testdata.graph("cnn_qdq_channel", "second");
    int t = 0;
    while (!(graph.layer(t) instanceof Layer.Quantize
        && graph.nodes().get(t).name().equals("/Relu_2_output_0_QuantizeLinear"))) {
      t++;
    }
    Layer.Quantize fine = (Layer.Quantize) graph.layer(t);
    double[] steps = Arrays.stream(fine.steps()).map(step -> 64 * step).toArray();
    assertBlames(
        blame("cnn_qdq_channel", planted(graph, t, new Layer.Quantize(fine.input(), steps))),
        Blame.Kind.QUANTISER,
        "/Relu_2_output_0_QuantizeLinear");
  }

  @Test
  void aNarrowRangeIsNamedThoughItServesAsTheReluAndANormalisationWasFolded() {
    GraphBuilder first = new GraphBuilder(2);
    int x = first.dense("gemm", 0, new double[] {1, -2, 3, 1}, new double[] {1, -1});
    x = new Scaling(first, "norm").affine(x, new double[] {2, -3}, new double[] {0.5, -9}, "");
    x = first.activate("relu", x, Rectifier.RELU);
    GraphBuilder second = new GraphBuilder(2);
    int y = second.dense("folded", 0, new double[] {2.01, 6, 6, -3}, new double[] {2.5, -6});
    y = new Scaling(second, "narrow").clip(y, new double[] {0}, new double[] {4});
    y = second.add("narrow", new Layer.Quantize(y, new double[] {0x1p-6, 0x1p-6}));
    NetworkPair pair = NetworkPair.prepare(network(first.build(x)), network(second.build(y)));
    Blame blame = Blame.of(pair, Region.box(new double[2], new double[] {1, 1}), Norm.L2, OPTIONS);
    assertBlames(blame, Blame.Kind.QUANTISER, "narrow");
    assertEquals("folded", blame.culprits().get(1).name());
  }

  @Test
  void aTensorThatServesTwoLayersIsRestoredInBoth() {
    // Restoring one layer alone would flip the output's sign.
    NetworkPair pair = NetworkPair.prepare(twice(1), twice(-1.125));
    Blame blame = Blame.of(pair, Region.box(new double[] {1}, new double[] {2}), Norm.L1, OPTIONS);
    assertBlames(blame, Blame.Kind.WEIGHTS, "w");
  }

  private static Network twice(double weight) {
    List<Node> nodes = new ArrayList<>(List.of(new Node("x", new Layer.Input(1))));
    for (int t = 0; t < 2; t++) {
      Layer layer = new Layer.Dense(t, new double[] {weight}, new double[1]);
      nodes.add(new Node("step" + t, layer, "", new int[] {1}, List.of("w"), 0));
    }
    return network(new Graph(nodes, 2, 2));
  }

  @Test
  void weightsWithoutCounterpartsAreLeftUnexplained() {
    for (String name : List.of("mlp_distilled", "mlp_permuted")) {
      Blame blame = blame(name, Testdata.network(name, "second"));
      assertFalse(blame.unmatched().isEmpty(), blame.toString());
      assertEquals(List.of(), blame.culprits());
    }
  }

  @Test
  void aCancelledCallRanksNothing() {
    Cancellation cancellation = new Cancellation();
    cancellation.cancel();
    Blame blame =
        Blame.of(
            Testdata.pair("mlp_weight_int8"),
            Testdata.region("mlp_weight_int8", "box"),
            Norm.LINF,
            OPTIONS.withCancellation(cancellation));
    assertTrue(blame.unexplained().isEmpty() && blame.culprits().isEmpty());
  }
}
