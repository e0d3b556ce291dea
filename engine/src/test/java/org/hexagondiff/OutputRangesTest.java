package org.hexagondiff;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.Optional;
import java.util.function.ToIntBiFunction;
import org.hexagondiff.activation.Activations;
import org.hexagondiff.graph.Activation;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.graph.RoundingRule;
import org.hexagondiff.model.Model;
import org.junit.jupiter.api.Test;

/** What is known of two networks before a search has bounded anything. */
class OutputRangesTest {
  private static final Region BOX = Region.box(new double[] {-1}, new double[] {1});
  private static final Options NO_TIME = Options.defaults().withTimeout(Duration.ZERO);

  /** The layers that follow a tensor of two neurons. */
  private interface Tail extends ToIntBiFunction<GraphBuilder, Integer> {
    default Tail then(Tail next) {
      return (graph, x) -> next.applyAsInt(graph, applyAsInt(graph, x));
    }
  }

  private static final Tail SOFTMAX =
      (graph, x) -> graph.add("softmax", new Layer.Softmax(x, new int[] {0, 2}));

  private static Tail of(Activation activation) {
    return (graph, x) -> graph.activate("function", x, activation);
  }

  /** The networks have opposite weights, so they reach opposite ends of the tail's range. */
  private static NetworkPair pair(Tail tail) {
    return NetworkPair.prepare(network(1e9, tail), network(-1e9, tail));
  }

  private static Network network(double weight, Tail tail) {
    GraphBuilder graph = new GraphBuilder(1);
    int x = graph.dense("dense", GraphBuilder.INPUT, new double[] {weight, -weight}, new double[2]);
    return new Network(Model.of(graph.build(tail.applyAsInt(graph, x))));
  }

  private static void assertBound(double expected, Tail tail) {
    Result result = pair(tail).bound(BOX, Norm.LINF, 0, NO_TIME);
    double bound = result.bound().orElseThrow();
    assertTrue(expected <= bound && bound < expected + 1e-9, bound + " for " + expected);
    assertEquals(bound, result.outputs().get(1).bound().orElseThrow());
  }

  @Test
  void theLastLayersGiveABound() {
    assertBound(1, SOFTMAX);
    assertBound(1, of(Activations.SIGMOID));
    assertBound(2, of(Activations.TANH));
    assertBound(2, of(Activations.ERF));
    assertBound(2, of(Activations.SOFTSIGN));
    assertBound(Math.PI, of(Activations.ATAN));
    assertBound(1, of(Rectifier.RELU).then(of(Activations.TANH)));
    assertBound(1.25, of(Activations.TANH).then(of(new Rectifier(0.25))));
    assertBound(1, of(Activations.INVERSE_STEP).then(SOFTMAX));
  }

  @Test
  void aQuantiserMayPassItsInputsRange() {
    double[] steps = {0.625, 0.625};
    assertBound(1.25, SOFTMAX.then((graph, x) -> graph.add("q", new Layer.Quantize(x, steps))));
    RoundingRule up =
        new RoundingRule.OfFloat(
            "up", (j, lower, upper) -> 1, (x, step) -> Math.rint(x / step) + 1);
    assertBound(2.5, SOFTMAX.then((graph, x) -> graph.add("q", new Layer.Quantize(x, steps, up))));
  }

  @Test
  void otherNormsAddUpTheOutputs() {
    NetworkPair pair = pair(SOFTMAX);
    assertEquals(2, pair.bound(BOX, Norm.L1, 0, NO_TIME).bound().orElseThrow(), 1e-9);
    assertEquals(Math.sqrt(2), pair.bound(BOX, Norm.L2, 0, NO_TIME).bound().orElseThrow(), 1e-9);
  }

  @Test
  void onlyAnEpsilonThatCoversTheRangesIsProved() {
    NetworkPair pair = pair(SOFTMAX);
    assertEquals(Verdict.EQUIVALENT, pair.verify(BOX, Property.epsilon(1), NO_TIME).verdict());
    Result open = pair.verify(BOX, Property.epsilon(Math.nextDown(1.0)), NO_TIME);
    assertEquals(Optional.of(Reason.TIMEOUT), open.reason());
  }

  @Test
  void anOpenSideOrAPossibleNanLeavesNoBound() {
    Tail half = (graph, x) -> graph.add("half", new Layer.Half(x, 2));
    Tail guarded =
        (graph, x) -> {
          graph.requireWithin(x, 1);
          return x;
        };
    Tail[] tails = {
      of(Rectifier.RELU),
      of(Activations.SOFTPLUS),
      of(Activations.LOG).then(SOFTMAX),
      of(Activations.EXP).then(SOFTMAX),
      half.then(SOFTMAX),
      guarded.then(SOFTMAX)
    };
    for (Tail tail : tails) {
      assertTrue(pair(tail).bound(BOX, Norm.LINF, 0, NO_TIME).bound().isEmpty());
    }
    Options float32 = NO_TIME.withArithmetic(Arithmetic.FLOAT32);
    assertTrue(pair(SOFTMAX).bound(BOX, Norm.LINF, 0, float32).bound().isEmpty());
  }
}
