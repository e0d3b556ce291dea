package org.hexagondiff;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.hexagondiff.Blame.Culprit;
import org.hexagondiff.Blame.Keep.Status;
import org.hexagondiff.blame.KeepSearch;
import org.hexagondiff.blame.Ranking;
import org.hexagondiff.blame.Repairs;
import org.hexagondiff.blame.Splice;
import org.hexagondiff.blame.Trials;
import org.hexagondiff.eval.Evaluator;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Node;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.graph.Scaling;
import org.hexagondiff.query.Violation;
import org.hexagondiff.search.property.DistanceGoal;
import org.junit.jupiter.api.Test;

/** Pairs with planted bad layers. */
class BlameTest {
  private static final Options OPTIONS =
      Options.defaults().withMaxSubproblems(1).withOptimisation(false);

  private static final int WIDTH = 4;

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
      assertTrue(blame.mostlyUnexplained());
    }
  }

  @Test
  void keepIsExactlyThePlantedLayers() {
    Graph graph = chain(Set.of(), false);
    Region region = Region.box(filled(1), filled(1.05));
    for (Set<Integer> bad : List.of(Set.<Integer>of(), Set.of(2), Set.of(0, 4), Set.of(1, 2, 5))) {
      for (boolean quantised : new boolean[] {false, true}) {
        NetworkPair pair = NetworkPair.prepare(network(graph), network(chain(bad, quantised)));
        Blame.Keep keep =
            Blame.of(pair, List.of(region), Property.epsilon(0.02), OPTIONS).keep().orElseThrow();
        List<String> names = bad.stream().sorted().map(k -> "dense" + k).toList();
        assertEquals(names, keep.nodes().stream().sorted().toList());
        assertEquals(4L * bad.size() * WIDTH * (WIDTH + 1), keep.bytes());
        assertEquals(bad.isEmpty() ? Status.UNNEEDED : Status.PROVED, keep.status());
      }
    }
  }

  /** Six dense layers near the identity. A quantised copy rounds finely; a bad layer is far off. */
  private static Graph chain(Set<Integer> bad, boolean quantised) {
    Random seeded = new Random(5);
    GraphBuilder graph = new GraphBuilder(WIDTH);
    int x = 0;
    for (int k = 0; k < 6; k++) {
      double[] weights = seeded.doubles(WIDTH * WIDTH, -0.1, 0.1).toArray();
      for (int j = 0; j < weights.length; j++) {
        weights[j] += (j % (WIDTH + 1) == 0 ? 1 : 0) + (bad.contains(k) ? 0.05 : 0);
        weights[j] = quantised ? Math.rint(0x1p12 * weights[j]) / 0x1p12 : weights[j];
      }
      x = graph.dense("dense" + k, x, weights, filled(0.5));
      x = graph.activate("relu" + k, x, Rectifier.RELU);
      x = quantised ? graph.add("round" + k, new Layer.Quantize(x, filled(0x1p-12))) : x;
    }
    return graph.build(x);
  }

  private static double[] filled(double value) {
    double[] numbers = new double[WIDTH];
    Arrays.fill(numbers, value);
    return numbers;
  }

  @Test
  void faultsThatNoRandomInputMeetsAreListedAndKeptToo() {
    // Each of the copy's last layers matters only where all inputs are near 1, or all near 0.
    List<Network> both = new ArrayList<>();
    for (double weight : new double[] {0, 100}) {
      GraphBuilder graph = new GraphBuilder(WIDTH);
      int[] ends = new int[2];
      for (int k = 0; k < 2; k++) {
        int x = graph.dense("sum" + k, 0, filled(2 * k - 1), new double[] {0.1 - k * WIDTH});
        x = graph.activate("relu" + k, x, Rectifier.RELU);
        ends[k] = graph.dense("rare" + k, x, new double[] {1 + k + weight, 1}, new double[2]);
      }
      both.add(network(graph.build(graph.add("both", new Layer.Sum(ends[0], ends[1], 2)))));
    }
    NetworkPair pair = NetworkPair.prepare(both.get(0), both.get(1));
    List<Region> regions = List.of(Region.box(new double[WIDTH], filled(1)));
    Blame blame = Blame.of(pair, regions, Property.epsilon(1), OPTIONS);
    Blame.Keep keep = blame.keep().orElseThrow();
    assertEquals(Set.of("rare0", "rare1"), Set.copyOf(keep.nodes()));
    assertEquals(Status.PROVED, keep.status());
    assertEquals(2, blame.culprits().size());
    blame.culprits().forEach(each -> assertEquals(10, each.bound().orElseThrow(), 1e-3));
  }

  @Test
  void aDroppedReluAndOtherConstantsAreNamed() {
    List<Network> all = new ArrayList<>();
    for (int fault = 0; fault < 3; fault++) {
      GraphBuilder graph = new GraphBuilder(2);
      int x =
          new Scaling(graph, "norm")
              .affine(0, new double[] {2, 3}, new double[] {fault == 2 ? 1 : 0, -1}, "");
      x = graph.dense("one", x, new double[] {1, -2, 3, 1}, new double[] {1, -1});
      x = fault == 1 ? x : graph.activate("relu", x, Rectifier.RELU);
      all.add(network(graph.build(graph.dense("two", x, new double[] {1, 2}, new double[1]))));
    }
    Region region = Region.box(new double[2], new double[] {1, 1});
    NetworkPair dropped = NetworkPair.prepare(all.get(0), all.get(1));
    assertBlames(Blame.of(dropped, region, Norm.LINF, OPTIONS), Blame.Kind.NODE, "relu");
    NetworkPair shifted = NetworkPair.prepare(all.get(0), all.get(2));
    assertBlames(Blame.of(shifted, region, Norm.LINF, OPTIONS), Blame.Kind.CONSTANTS, "norm");
  }

  @Test
  void theSpliceRunsFromTheFirstModelToTheSecond() {
    for (String name :
        List.of(
            "cnn_qdq_channel",
            "mlp_dynamic_quant",
            "mlp_true_fp16",
            "nchw_vs_nhwc",
            "mlp_pruned",
            "vit_pomt")) {
      Graph first = Testdata.graph(name, "first");
      Graph second = Testdata.graph(name, "second").withoutRules();
      Splice splice = Objects.requireNonNull(Splice.of(first, second, () -> false));
      double[] input = random.doubles(first.inputSize()).toArray();
      assertArrayEquals(run(first, input), run(splice.with(List.of()), input), 1e-12, name);
      assertArrayEquals(run(second, input), run(splice.with(splice.changes()), input), 1e-12, name);

      // A trial skips what comes before its change, and must end as a whole run does.
      Trials trials = new Trials(splice, Violation.Metric.LINF, OPTIONS.startQuota());
      assertTrue(trials.add(List.of(input)));
      for (Ranking.Effect effect : Ranking.of(trials).effects()) {
        double[] alone = run(splice.with(List.of(effect.change())), input);
        double apart = DistanceGoal.distance(Violation.Metric.LINF, 0, run(first, input), alone);
        assertEquals(apart, effect.largest(), 1e-12, name);
      }
    }
  }

  private static double[] run(Graph graph, double[] input) {
    return new Evaluator(graph).evaluate(input);
  }

  @Test
  void aQuantiserOfALayerWithoutBiasKeepsItsShift() {
    GraphBuilder first = new GraphBuilder(2);
    int x = first.dense("product", 0, new double[] {1, -2, 3, 1}, new double[2]);
    GraphBuilder second = new GraphBuilder(2);
    int y = second.dense("product", 0, new double[] {1, -2, 3, 1}, new double[2]);
    y = new Scaling(second, "round").clip(y, new double[] {-8}, new double[] {8});
    y = second.add("round", new Layer.Quantize(y, new double[] {0x1p-4, 0x1p-4}));
    NetworkPair pair = NetworkPair.prepare(network(first.build(x)), network(second.build(y)));
    Blame blame =
        Blame.of(pair, Region.box(new double[2], new double[] {1, 1}), Norm.LINF, OPTIONS);
    assertBlames(blame, Blame.Kind.QUANTISER, "round");
    assertEquals(
        List.of(List.of("product")), blame.culprits().stream().map(Culprit::nodes).toList());
  }

  @Test
  void theWholePairsFiguresCoverEveryRegion() {
    // The point's bound meets its difference at once, and is the larger. The box's stays open.
    NetworkPair pair = Testdata.pair("mlp_weight_int8");
    double[] far = new double[64];
    Arrays.fill(far, 100);
    List<Region> regions = List.of(Region.box(far, far), Testdata.region("mlp_weight_int8", "box"));
    double apart = pair.bound(regions.get(0), Norm.LINF, 0.05, OPTIONS).found().orElseThrow();
    Result total = Blame.of(pair, regions, Norm.LINF, OPTIONS).total();
    assertEquals(apart, total.found().orElseThrow());
    assertTrue(total.bound().orElseThrow() >= apart);

    Cancellation cancellation = new Cancellation();
    Options stopping = OPTIONS.withCancellation(cancellation);
    cancellation.cancel();
    assertTrue(Blame.of(pair, regions, Norm.LINF, stopping).total().bound().isEmpty());
  }

  @Test
  void aNodeIsNotKeptAloneWhereASessionWouldQuantiseItAgain() {
    // One scale for all of the middle layer's weights loses the small one.
    List<Graph> both = new ArrayList<>();
    for (boolean quantised : new boolean[] {false, true}) {
      GraphBuilder graph = new GraphBuilder(2);
      double[] fine = {0x1p-20, 0x1p-20};
      int x = graph.dense("before", 0, new double[] {1, 1, 1, -1}, new double[2]);
      x = quantised ? graph.add("in", new Layer.Quantize(x, fine)) : x;
      x = graph.dense("wide", x, new double[] {1000, 2, 3, quantised ? 1.5 : 1}, new double[2]);
      x = quantised ? graph.add("out", new Layer.Quantize(x, fine)) : x;
      both.add(graph.build(graph.dense("after", x, new double[] {1, 1, 1, -1}, new double[2])));
    }
    Splice splice = Objects.requireNonNull(Splice.of(both.get(0), both.get(1), () -> false));
    Trials trials = new Trials(splice, Violation.Metric.LINF, OPTIONS.startQuota());
    trials.add(List.of(new double[] {1, 0.3}));
    Violation near = new Violation.Distance(Violation.Metric.LINF, 0.01);
    for (boolean again : new boolean[] {false, true}) {
      Ranking ranking = Ranking.of(trials);
      Repairs repairs = new Repairs(splice, ranking, both.get(0), near, again);
      KeepSearch search = new KeepSearch(repairs, ranking, OPTIONS.startQuota());
      List<String> keep = Objects.requireNonNull(search.find());
      assertEquals("wide", keep.get(0));
      assertEquals(again ? 2 : 1, keep.size());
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
