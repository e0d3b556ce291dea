package org.hexagondiff;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.hexagondiff.eval.Evaluator;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.graph.Node;
import org.hexagondiff.graph.Rectifier;
import org.junit.jupiter.api.Test;

/** Questions along one parameter, about a pair that is large enough to be traced. */
class TracedRegionsTest {
  private static final int WIDTH = 128;
  private static final double SHIFT = 0.2;
  private static final double[] SAMPLE = new SplittableRandom(1).doubles(WIDTH, -1, 1).toArray();
  private static final Graph FIRST = network(0, 0);
  private static final Graph SECOND = network(1e-3, 0);
  private static final Region REGION = Neighbourhood.none().withShift(SHIFT).around(SAMPLE);

  /** Passes would need far more pieces than this. */
  private static final Options OPTIONS =
      Options.defaults().withThreads(2).withArithmetic(Arithmetic.REAL).withMaxSubproblems(64);

  private final NetworkPair pair = NetworkPair.prepare(Networks.of(FIRST), Networks.of(SECOND));

  private static Graph network(double noise, double lead) {
    SplittableRandom random = new SplittableRandom(2);
    GraphBuilder graph = new GraphBuilder(WIDTH);
    int top = GraphBuilder.INPUT;
    for (int layer = 0; layer < 13; layer++) {
      int size = layer < 12 ? WIDTH : 4;
      double[] weights = new double[WIDTH * size];
      Arrays.setAll(
          weights, k -> random.nextDouble(-0.22, 0.22) * (1 + noise * random.nextDouble(-1, 1)));
      double[] bias = new double[size];
      bias[0] = layer < 12 ? 0 : lead;
      top = graph.dense("dense", top, weights, bias);
      top = layer < 12 ? graph.activate("relu", top, Rectifier.RELU) : top;
    }
    return graph.build(top);
  }

  /** The largest difference of each output on a grid. */
  private static double[] swept() {
    Evaluator first = new Evaluator(FIRST);
    Evaluator second = new Evaluator(SECOND);
    double[] largest = new double[4];
    for (int k = -40; k <= 40; k++) {
      double shift = SHIFT * k / 40;
      double[] input = Arrays.stream(SAMPLE).map(x -> x + shift).toArray();
      double[] x = first.evaluate(input);
      double[] y = second.evaluate(input);
      Arrays.setAll(largest, j -> Math.max(largest[j], Math.abs(y[j] - x[j])));
    }
    return largest;
  }

  @Test
  void theBoundIsTheLargestDifferenceAndDecidesEpsilonOnBothSides() {
    Result result = pair.bound(REGION, Norm.LINF, 0.001, OPTIONS);
    double found = result.found().orElseThrow();
    assertEquals(found, result.bound().orElseThrow(), 0.001 * found);
    double[] swept = swept();
    for (int j = 0; j < swept.length; j++) {
      assertTrue(swept[j] <= result.outputs().get(j).bound().orElseThrow());
    }
    assertEquals(Verdict.EQUIVALENT, verdict(pair, Property.epsilon(1.01 * found)));
    assertEquals(Verdict.DIFFERENT, verdict(pair, Property.epsilon(0.99 * found)));
    assertEquals(Verdict.EQUIVALENT, verdict(pair, Property.allClose(1.01 * found, 1e-4)));
  }

  @Test
  void otherNormsConvergeByHalving() {
    Result result = pair.bound(REGION, Norm.L2, 0.05, OPTIONS);
    double found = result.found().orElseThrow();
    assertTrue(found >= Arrays.stream(swept()).max().orElseThrow() / 1.05);
    assertEquals(1.025 * found, result.bound().orElseThrow(), 0.025 * found);
  }

  @Test
  void topOneIsProvedOrRefuted() {
    Network led = Networks.of(network(0, 100));
    NetworkPair agreeing = NetworkPair.prepare(led, Networks.of(network(1e-3, 100)));
    assertEquals(Verdict.EQUIVALENT, verdict(agreeing, Property.top1()));
    NetworkPair opposed = NetworkPair.prepare(led, Networks.of(network(1e-3, -100)));
    assertEquals(Verdict.DIFFERENT, verdict(opposed, Property.top1()));
  }

  /** An interval on weights that were rounded at load grows past this epsilon, and rows do not. */
  @Test
  void whatRoundedWeightsLeaveOpenGoesToPasses() {
    List<Node> nodes = new ArrayList<>(FIRST.nodes());
    nodes.set(1, new Node("rounded", FIRST.layer(1), "a formula"));
    Graph rounded = new Graph(nodes, FIRST.output(), FIRST.output());
    NetworkPair networks = NetworkPair.prepare(Networks.of(FIRST), Networks.of(rounded));
    Region tiny = Neighbourhood.none().withShift(1e-9).around(SAMPLE);
    Result result = networks.verify(tiny, Property.epsilon(1e-5), OPTIONS);
    assertEquals(Verdict.EQUIVALENT, result.verdict());
  }

  private static Verdict verdict(NetworkPair networks, Property property) {
    return networks.verify(REGION, property, OPTIONS.withAttack(false)).verdict();
  }
}
