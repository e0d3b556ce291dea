package org.hexagondiff.bound.forward;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.hexagondiff.activation.Activations;
import org.hexagondiff.bound.RandomPair;
import org.hexagondiff.eval.Evaluator;
import org.hexagondiff.graph.Activation;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.graph.Groups;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Node;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.graph.Scaling;
import org.hexagondiff.graph.Window;
import org.hexagondiff.pair.Matcher;
import org.hexagondiff.pair.Pair;
import org.hexagondiff.search.attack.RationalGraph;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The graphs have one input, which goes from 0 to 1 and so is the trace's own {@code s}. */
class TraceTest {
  private static final long ROOM = 1 << 22;

  /** A pair's limits on its differences. */
  private static final class Traced {
    final TracePlan plan;
    final double[] lower;
    final double[] upper;
    final Trace.Peak peak;

    Traced(Graph first, Graph second, double end) {
      plan = Objects.requireNonNull(TracePlan.of(match(first, second)));
      Trace trace = new Trace(plan, ROOM, () -> false);
      // The first piece leaves numbers behind, and has the second spread its hinges over areas.
      trace.along(new double[] {-1}, new double[] {2});
      assertEquals(Trace.Ending.TRACED, trace.along(new double[] {0}, new double[] {end}));
      lower = new double[first.outputSize()];
      upper = new double[lower.length];
      peak = trace.limits(plan.difference, lower, upper);
    }
  }

  private static Pair match(Graph first, Graph second) {
    return Objects.requireNonNull(Matcher.match(first, second, true, () -> false));
  }

  /** Returns the largest exact difference that was seen. */
  private static double assertHoldsExactly(Traced traced, Graph first, Graph second, int steps) {
    double largest = 0;
    for (int k = -1; k <= steps; k++) {
      double[] point = {k < 0 ? traced.peak.place() : (double) k / steps};
      BigDecimal[] x = RationalGraph.output(first, point);
      BigDecimal[] y = RationalGraph.output(second, point);
      for (int j = 0; j < x.length; j++) {
        BigDecimal exact = y[j].subtract(x[j]);
        assertTrue(
            exact.compareTo(new BigDecimal(traced.lower[j])) >= 0
                && exact.compareTo(new BigDecimal(traced.upper[j])) <= 0,
            () -> exact.round(MathContext.DECIMAL64) + " at " + point[0]);
        largest = Math.max(largest, Math.abs(exact.doubleValue()));
      }
    }
    return largest;
  }

  private static Traced assertExact(Graph first, Graph second, int steps, double tolerance) {
    Traced traced = new Traced(first, second, 1);
    double seen = assertHoldsExactly(traced, first, second, steps);
    assertEquals(seen, traced.peak.size() + traced.peak.error(), tolerance);
    return traced;
  }

  @Test
  void limitsHoldInExactArithmeticAndAreAttained() {
    for (long seed = 0; seed < 24; seed++) {
      RandomPair random = RandomPair.of(seed, RandomPair.Family.RECTIFIERS);
      assertExact(alongLine(random.first(), seed), alongLine(random.second(), seed), 4, 1e-9);
    }
  }

  private static Graph alongLine(Graph graph, long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    int size = graph.inputSize();
    List<Node> nodes = new ArrayList<>(List.of(new Node("s", new Layer.Input(1))));
    nodes.add(new Node("line", new Layer.Dense(0, numbers(random, size), numbers(random, size))));
    int[] renamed = IntStream.rangeClosed(1, graph.nodes().size()).toArray();
    graph.nodes().stream().skip(1).forEach(node -> nodes.add(node.rewired(renamed)));
    return new Graph(nodes, graph.output() + 1, graph.output() + 1);
  }

  private static double[] numbers(SplittableRandom random, int count) {
    return random.doubles(count, -1, 1).toArray();
  }

  private static int dense(GraphBuilder graph, SplittableRandom random, int input, int size) {
    double[] weights = numbers(random, graph.size(input) * size);
    return graph.dense("dense", input, weights, numbers(random, size));
  }

  /** Here rounding decides the last digits of the limits, at kinks as well as at the ends. */
  @ParameterizedTest
  @ValueSource(doubles = {1e-310, 1, 1e40})
  void limitsHoldWhereTermsCancel(double scale) {
    for (long seed = 0; seed < 24; seed++) {
      Graph first = cancelling(seed, scale, 1);
      Graph second = cancelling(seed, scale, 0);
      assertHoldsExactly(new Traced(first, second, 1), first, second, 1);
    }
  }

  /** Neurons come in nearly equal pairs, which the next layer subtracts with huge weights. */
  private static Graph cancelling(long seed, double scale, double gain) {
    SplittableRandom random = new SplittableRandom(seed);
    GraphBuilder graph = new GraphBuilder(1);
    int top = dense(graph, random, GraphBuilder.INPUT, 4);
    for (int layer = 0; layer < 3; layer++) {
      top = graph.activate("relu", top, new Rectifier(seed % 3 * 0.3));
      double size = layer == 0 ? scale : layer == 1 ? 1e14 : gain;
      double[] weights = new double[16];
      for (int i = 0; i < weights.length; i++) {
        weights[i] =
            layer == 0 && i % 2 == 1
                ? Math.nextUp(weights[i - 1])
                : layer == 1 && i / 4 % 2 == 1 ? -weights[i - 4] : size * random.nextDouble(-1, 1);
      }
      top = graph.dense("dense", top, weights, new double[4]);
    }
    return graph.build(top);
  }

  /** An interval on the rounding of doubles would grow to more than the outputs. */
  @Test
  void depthLeavesAShortPieceTight() {
    Graph first = deep(0);
    Graph second = deep(1e-6);
    Traced traced = new Traced(first, second, 0x1p-30);
    double[] start = {0};
    double x = new Evaluator(first).evaluate(start)[0];
    double difference = new Evaluator(second).evaluate(start)[0] - x;
    assertTrue(traced.lower[0] <= difference && difference <= traced.upper[0]);
    assertTrue(traced.peak.error() < 1e-3 * traced.peak.size(), traced.peak.toString());
  }

  private static Graph deep(double change) {
    SplittableRandom random = new SplittableRandom(3);
    GraphBuilder graph = new GraphBuilder(1);
    int top = dense(graph, random, GraphBuilder.INPUT, 32);
    for (int layer = 0; layer < 32; layer++) {
      double[] weights = random.doubles(32 * 32, -0.43, 0.43).map(w -> (float) w).toArray();
      weights[0] += change;
      top =
          graph.dense(
              "dense", graph.activate("relu", top, Rectifier.RELU), weights, new double[32]);
    }
    return graph.build(top);
  }

  @Test
  void poolsOfAnySizeAreKnownAsMaxima() {
    for (long seed = 0; seed < 6; seed++) {
      Traced traced = assertExact(pooled(seed, 1), pooled(seed, 1.01), 4, 1e-10);
      int rounds = seed % 3 == 0 ? 1 : 2;
      assertEquals(2L * rounds, Arrays.stream(traced.plan.maxima).filter(Objects::nonNull).count());
    }
  }

  private static Graph pooled(long seed, double gain) {
    SplittableRandom random = new SplittableRandom(seed);
    GraphBuilder graph = new GraphBuilder(1);
    int image = dense(graph, random, GraphBuilder.INPUT, 2 * 36);
    Window.Axis axis = new Window.Axis(6, 6, 3, 1, 1, 1);
    double[] weights = Arrays.stream(numbers(random, 9 * 8)).map(w -> gain * w).toArray();
    Window window = new Window(2, 8, 2, axis, axis);
    int top = graph.add("conv", new Layer.Convolution(image, window, weights, numbers(random, 8)));
    top = new Scaling(graph, "floor").clip(top, new double[] {seed % 2 * -0.5}, null);
    int group = 2 + (int) (seed % 3);
    int[] starts = IntStream.rangeClosed(0, 288 / group).map(g -> g * group).toArray();
    top = new Groups(graph, "pool").max(top, starts, IntStream.range(0, 288).toArray());
    return graph.build(dense(graph, random, top, 3));
  }

  @Test
  void curvesAtTheEndHoldAndTightenWithTheSquareOfTheLength() {
    List<Activation> curves = List.of(Activations.SIGMOID, Activations.EXP, Activations.GELU);
    for (int seed = 0; seed < 16; seed++) {
      Activation curve = seed % 4 < 3 ? curves.get(seed % 4) : null;
      Graph first = curved(seed, curve);
      Graph second = curved(seed + 100, curve);
      Evaluator ours = new Evaluator(first);
      Evaluator theirs = new Evaluator(second);
      for (double end : new double[] {1, 0.01}) {
        Traced traced = new Traced(first, second, end);
        assertTrue(traced.peak.error() < 1000 * end * end, traced.peak.toString());
        for (int k = 0; k <= 32; k++) {
          double[] point = {end * k / 32};
          double[] x = ours.evaluate(point);
          double[] y = theirs.evaluate(point);
          for (int j = 0; j < x.length; j++) {
            assertTrue(traced.lower[j] - 1e-13 <= y[j] - x[j]);
            assertTrue(y[j] - x[j] <= traced.upper[j] + 1e-13);
          }
        }
      }
    }
  }

  /** Without a curve it ends in two softmaxes. */
  private static Graph curved(long seed, @Nullable Activation curve) {
    SplittableRandom random = new SplittableRandom(seed);
    GraphBuilder graph = new GraphBuilder(1);
    int top = graph.activate("relu", dense(graph, random, GraphBuilder.INPUT, 8), Rectifier.RELU);
    top = dense(graph, random, top, 5);
    return graph.build(
        curve == null
            ? graph.add("softmax", new Layer.Softmax(top, new int[] {0, 2, 5}))
            : graph.activate("curve", top, curve));
  }

  @Test
  void weightsThatWereRoundedAtLoadAreAllowedFor() {
    Graph[] graphs = new Graph[2];
    for (int k = 0; k < 2; k++) {
      Layer scale = new Layer.Dense(0, new double[] {1.0 / 3}, new double[1]);
      Node input = new Node("s", new Layer.Input(1));
      graphs[k] = new Graph(List.of(input, new Node("scale", scale, "formula " + k)), 1, 1);
    }
    assertTrue(new Traced(graphs[0], graphs[1], 1).upper[0] > Layer.WEIGHT_ROUNDINGS * 0x1p-53 / 2);
  }

  @Test
  void curvesBeforeWeightsAndRoundingAreLeftToPasses() {
    RandomPair smooth = RandomPair.of(1, RandomPair.Family.RECURRENT);
    assertNull(TracePlan.of(match(smooth.first(), smooth.second())));
    GraphBuilder graph = new GraphBuilder(1);
    Graph half = graph.build(graph.add("half", new Layer.Half(GraphBuilder.INPUT, 1)));
    assertNull(TracePlan.of(match(half, half)));
  }

  @Test
  void aPieceEndsIfItDoesNotFitOrIsStopped() {
    TracePlan plan = Objects.requireNonNull(TracePlan.of(match(pooled(1, 1), pooled(1, 2))));
    double[] from = {0};
    double[] to = {1};
    assertEquals(Trace.Ending.TOO_LONG, new Trace(plan, 4096, () -> false).along(from, to));
    assertEquals(Trace.Ending.STOPPED, new Trace(plan, ROOM, () -> true).along(from, to));
  }
}
