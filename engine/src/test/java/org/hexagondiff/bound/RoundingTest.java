package org.hexagondiff.bound;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import org.hexagondiff.activation.Activations;
import org.hexagondiff.bound.RandomPair.Family;
import org.hexagondiff.bound.op.Pass;
import org.hexagondiff.bound.stage.ActivationBounds;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Node;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.kernel.linearize.Gbounds;
import org.hexagondiff.search.attack.RationalGraph;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Over a box of one or two doubles per input, nothing but the allowance for rounding keeps a bound
 * true.
 */
class RoundingTest {
  private static final Plan.Forced FORWARD = new Plan.Forced(1 << 24, Screening.Rest.NONE);

  @ParameterizedTest
  @EnumSource(names = {"RECTIFIERS", "ROUNDING"})
  void boundsHoldInExactArithmetic(Family family) {
    for (long seed = 0; seed < 40; seed++) {
      RandomPair random = RandomPair.of(seed, family);
      assertHolds(random.first(), random.second(), random.sample(new SplittableRandom(seed)));
    }
  }

  @ParameterizedTest
  @ValueSource(doubles = {1e-170, 1e-20, 1, 1e20, 1e40})
  void boundsHoldWhereTermsCancel(double scale) {
    for (long seed = 0; seed < 20; seed++) {
      double[] point = new SplittableRandom(seed).doubles(4, -1, 1).toArray();
      assertHolds(cancelling(seed, scale, 0), cancelling(seed, scale, 1), point);
    }
  }

  /** Neurons come in nearly equal pairs with huge and nearly opposite weights. */
  private static Graph cancelling(long seed, double scale, int ulps) {
    SplittableRandom random = new SplittableRandom(seed);
    GraphBuilder graph = new GraphBuilder(4);
    int top = GraphBuilder.INPUT;
    for (int layer = 0; layer < 3; layer++) {
      double[] weights = new double[16];
      for (int i = 0; i < 16; i++) {
        double size = layer == 0 ? scale : layer == 1 ? 1e12 * scale : 1e12;
        weights[i] =
            i % 2 == 1
                ? Math.nextUp(weights[i - 1])
                : i / 4 % 2 == 1 ? -weights[i - 4] : size * random.nextDouble(-1, 1);
      }
      weights[random.nextInt(16)] *= 1 + ulps * 0x1p-50;
      top = graph.dense("dense", top, weights, random.doubles(4, 0, 1e-9 * scale).toArray());
      top = layer < 2 ? graph.activate("relu", top, new Rectifier(layer == 0 ? 0.3 : 0)) : top;
    }
    return graph.build(top);
  }

  private static void assertHolds(Graph first, Graph second, double[] point) {
    BigDecimal[] x = RationalGraph.output(first, point);
    BigDecimal[] y = RationalGraph.output(second, point);
    assertForwardRangesHold(first, second, point, x, y);
    Differences rows = new Differences(first, second, false);
    for (double[] upper : List.of(point, Arrays.stream(point).map(Math::nextUp).toArray())) {
      assertEquals(Pass.LINEARIZED, rows.workspace.root(point, upper));
      for (double[] bounds : List.of(rows.cheap().clone(), rows.optimised(null, 3))) {
        for (int row = 0; row < bounds.length; row++) {
          BigDecimal exact =
              y[row / 2].subtract(x[row / 2]).multiply(new BigDecimal(Differences.sign(row)));
          assertTrue(
              exact.compareTo(new BigDecimal(bounds[row])) <= 0,
              exact.doubleValue() + " > " + bounds[row]);
        }
      }
    }
  }

  /** One more activation makes the outputs a stage, whose hexagons come from the forms alone. */
  private static void assertForwardRangesHold(
      Graph first, Graph second, double[] point, BigDecimal[] x, BigDecimal[] y) {
    Differences rows = new Differences(squashed(first), squashed(second), false, FORWARD);
    for (double width : new double[] {0, 1e-16, 1e-11}) {
      double[] upper = Arrays.stream(point).map(value -> value + width).toArray();
      assertEquals(Pass.LINEARIZED, rows.workspace.root(point, upper));
      for (ActivationBounds bounds : rows.workspace.state.activations) {
        Gbounds g = bounds.gbounds;
        for (int j = 0; bounds.xTensor == rows.pair.first().output() && j < x.length; j++) {
          assertWithin(g.lx[j], x[j], g.ux[j]);
          if (bounds.stage.paired(j)) {
            assertWithin(g.ly[j], y[bounds.stage.yNeuron[j]], g.uy[j]);
            assertWithin(g.ld[j], y[bounds.stage.yNeuron[j]].subtract(x[j]), g.ud[j]);
          }
        }
      }
    }
  }

  private static Graph squashed(Graph graph) {
    List<Node> nodes = new ArrayList<>(graph.nodes());
    Layer last = new Layer.Nonlinear(graph.output(), graph.outputSize(), Activations.TANH);
    nodes.add(new Node("tanh", last));
    return new Graph(nodes, nodes.size() - 1, nodes.size() - 1);
  }

  private static void assertWithin(double lower, BigDecimal exact, double upper) {
    assertTrue(
        new BigDecimal(lower).compareTo(exact) <= 0 && exact.compareTo(new BigDecimal(upper)) <= 0,
        exact.doubleValue() + " is outside " + lower + " to " + upper);
  }

  @Test
  void float32BoundsCoverAnyOrderOfSummation() {
    Random orders = new Random(1);
    double largest = 0;
    for (long seed = 0; seed < 20; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      GraphBuilder builder = new GraphBuilder(6);
      int top =
          builder.activate(
              "relu",
              builder.dense("a", 0, floats(random, 6 * 9), floats(random, 9)),
              Rectifier.RELU);
      Graph graph =
          builder.build(builder.dense("b", top, floats(random, 9 * 2), floats(random, 2)));
      double[] point = floats(random, 6);
      Differences rows = new Differences(graph, graph, true, seed % 2 == 0 ? null : FORWARD);
      rows.workspace.root(point, point);
      double[] bounds = rows.cheap();
      for (int run = 0; run < 20; run++) {
        float[] x = inFloat32(graph, point, orders);
        float[] y = inFloat32(graph, point, orders);
        float[] hidden = inFloat32(new Graph(graph.nodes().subList(0, 2), 1, 1), point, orders);
        Gbounds g = rows.workspace.state.stages[0].gbounds;
        for (int j = 0; j < hidden.length; j++) {
          assertWithin(g.lx[j], new BigDecimal(hidden[j]), g.ux[j]);
        }
        for (int row = 0; row < bounds.length; row++) {
          double difference = Differences.sign(row) * ((double) y[row / 2] - x[row / 2]);
          assertTrue(
              difference <= bounds[row] && bounds[row] < 1e-4,
              difference + " against " + bounds[row]);
          largest = Math.max(largest, difference);
        }
      }
    }
    assertTrue(largest > 0);
  }

  private static double[] floats(SplittableRandom random, int count) {
    return random.doubles(count, -1, 1).map(value -> (float) value).toArray();
  }

  private static float[] inFloat32(Graph graph, double[] input, Random orders) {
    float[] values = new float[input.length];
    for (int i = 0; i < input.length; i++) {
      values[i] = (float) input[i];
    }
    for (int tensor = 1; tensor < graph.nodes().size(); tensor++) {
      float[] next = new float[graph.layer(tensor).size()];
      for (int j = 0; j < next.length; j++) {
        next[j] =
            graph.layer(tensor) instanceof Layer.Dense dense
                ? shuffledSum(dense, values, j, orders)
                : Math.max(values[j], 0);
      }
      values = next;
    }
    return values;
  }

  private static float shuffledSum(Layer.Dense dense, float[] values, int j, Random orders) {
    List<Float> terms = new ArrayList<>(List.of((float) dense.bias()[j]));
    for (int i = 0; i < values.length; i++) {
      terms.add(values[i] * (float) dense.weights()[i * dense.size() + j]);
    }
    Collections.shuffle(terms, orders);
    return terms.stream().reduce(0f, Float::sum);
  }

  @Test
  void aRangeThatMayOverflowEndsThePass() {
    GraphBuilder builder = new GraphBuilder(1);
    Graph half = builder.build(builder.add("half", new Layer.Half(0, 1)));
    Differences rows = new Differences(new GraphBuilder(1).build(0), half, false);
    assertEquals(Pass.LINEARIZED, rows.workspace.root(new double[] {0}, new double[] {65519}));
    assertEquals(Pass.OVERFLOW, rows.workspace.root(new double[] {-65520}, new double[] {0}));
    assertEquals(Pass.OVERFLOW, rows.workspace.root(new double[] {0}, new double[] {1e300}));
  }
}
