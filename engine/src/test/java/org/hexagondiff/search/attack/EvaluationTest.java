package org.hexagondiff.search.attack;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigDecimal;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import org.hexagondiff.activation.Activations;
import org.hexagondiff.eval.Enclosure;
import org.hexagondiff.eval.Evaluator;
import org.hexagondiff.eval.QuantisedEvaluator;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Node;
import org.hexagondiff.graph.Rectifier;
import org.junit.jupiter.api.Test;

/** The evaluator and the replay against exact arithmetic. */
class EvaluationTest {
  private final SplittableRandom random = new SplittableRandom(7);

  @Test
  void everyLayerMatchesItsDefinition() {
    for (int trial = 0; trial < 40; trial++) {
      Graph graph = Graphs.mixed(random, trial % 2 == 0);
      double[] input = Graphs.floats(random, graph.inputSize(), 1);
      Enclosure replayed = assertEncloses(graph, input);
      assertArrayEquals(new double[graph.outputSize()], replayed.errors(), 1e-10);
      assertArrayEquals(replayed.values(), new Evaluator(graph).evaluate(input), 1e-10);
    }
  }

  @Test
  void theQuickEnclosureOfAQuantisedGraphHoldsItsRealValuesAtTiesToo() {
    for (int trial = 0; trial < 60; trial++) {
      double[] fine = random.doubles(6, 0.01, 0.02).map(step -> (float) step).toArray();
      double step = (float) random.nextDouble(0.01, 0.02);
      Graph graph =
          trial % 3 == 0
              ? Graphs.mixed(random, true)
              : Graphs.of(
                  4,
                  new Layer.Dense(0, Graphs.floats(random, 24, 1), Graphs.floats(random, 6, 1)),
                  new Layer.Nonlinear(1, 6, Rectifier.RELU),
                  new Layer.Sum(1, 2, 6),
                  new Layer.Quantize(
                      3, trial % 3 == 1 ? fine : new double[] {step, step, step, step, step, step}),
                  new Layer.Dense(4, new double[] {0.5, 0.5, 0.5, 0.5, 0.5, 0.5}, new double[1]),
                  new Layer.Quantize(5, new double[] {step}));
      BitSet computed = new BitSet();
      computed.set(1, graph.nodes().size());
      QuantisedEvaluator evaluator = new QuantisedEvaluator(graph, computed);
      double[] input = Graphs.floats(random, graph.inputSize(), 1);
      evaluator.give(0, input);
      evaluator.run();
      Enclosure quick = evaluator.enclosure(graph.output());
      Enclosure careful = assertEncloses(graph, input);
      assertArrayEquals(careful.values(), quick.values());
      assertArrayEquals(careful.errors(), quick.errors());
    }
  }

  @Test
  void gradientsMatchFiniteDifferences() {
    for (int trial = 0; trial < 40; trial++) {
      Graph graph = Graphs.mixed(random, false);
      Evaluator evaluator = new Evaluator(graph);
      int tensor = trial % 2 == 0 ? graph.output() : random.nextInt(graph.output());
      double[] form = Graphs.floats(random, graph.layer(tensor).size(), 1);
      double[] input = Graphs.floats(random, graph.inputSize(), 1);
      double[] direction = Graphs.floats(random, input.length, 1);
      evaluator.evaluate(input);
      double before = dot(form, evaluator.values(tensor));
      double barelySoft = dot(direction, evaluator.gradient(tensor, form, 1e-12));
      double slope = dot(direction, evaluator.gradient(tensor, form, 0));
      for (int i = 0; i < input.length; i++) {
        input[i] += 1e-8 * direction[i];
      }
      evaluator.evaluate(input);
      assertEquals((dot(form, evaluator.values(tensor)) - before) / 1e-8, slope, 1e-3);
      assertEquals(slope, barelySoft, 1e-9);
    }
  }

  @Test
  void attentionMatchesItsDefinitionAndItsFiniteDifferences() {
    Graph graph =
        Graphs.of(
            8,
            new Layer.Product(0, 0, 2, 2, 2, 2, Double.POSITIVE_INFINITY),
            new Layer.Softmax(1, new int[] {0, 1, 4, 8}),
            new Layer.Product(2, 0, 1, 2, 4, 2, Double.POSITIVE_INFINITY));
    Evaluator evaluator = new Evaluator(graph);
    evaluator.evaluate(new double[] {1, 2, 3, 4, 0, 1, 1, 0});
    assertArrayEquals(new double[] {7, 10, 15, 22, 1, 0, 0, 1}, evaluator.values(1));
    assertEquals(1, evaluator.values(2)[0]);
    assertEquals(1 / (2 * Math.E + 2), evaluator.values(2)[5], 1e-15);
    for (int trial = 0; trial < 40; trial++) {
      double[] input = Graphs.floats(random, 8, 1);
      double[] form = Graphs.floats(random, 4, 1);
      double[] direction = Graphs.floats(random, 8, 1);
      double[] out = evaluator.evaluate(input).clone();
      Enclosure real = replay(graph, input);
      assertArrayEquals(out, real.values(), 1e-13);
      assertArrayEquals(new double[4], real.errors(), 1e-13);
      for (Enclosure run : evaluator.imitateFloat32(3, input, out)) {
        assertArrayEquals(out, run.values(), 1e-5);
      }
      double slope = dot(direction, evaluator.gradient(3, form, 0));
      for (int i = 0; i < input.length; i++) {
        input[i] += 1e-8 * direction[i];
      }
      assertEquals((dot(form, evaluator.evaluate(input)) - dot(form, out)) / 1e-8, slope, 1e-5);
    }
  }

  @Test
  void gradientsPassThroughRoundingsAndSoftKinks() {
    Evaluator rounded =
        new Evaluator(Graphs.of(1, new Layer.Quantize(0, new double[] {1}), new Layer.Half(1, 1)));
    rounded.evaluate(new double[] {0.3});
    assertArrayEquals(new double[] {2}, rounded.gradient(2, new double[] {2}, 0));

    Evaluator relu = new Evaluator(Graphs.of(3, new Layer.Nonlinear(0, 3, Rectifier.RELU)));
    relu.evaluate(new double[] {-2, -0.5, 2});
    assertArrayEquals(new double[] {0, 0.25, 1}, relu.gradient(1, new double[] {1, 1, 1}, 1));

    Evaluator step = new Evaluator(Graphs.of(3, new Layer.Nonlinear(0, 3, Activations.STEP_ABOVE)));
    step.evaluate(new double[] {-2, -0.5, 2});
    assertArrayEquals(new double[] {0, 0.5, 0}, step.gradient(1, new double[] {1, 1, 1}, 1));
  }

  @Test
  void replayEnclosesHeavyCancellationAtAnyScale() {
    for (int trial = 0; trial < 300; trial++) {
      double scale = Math.scalb(1.0, random.nextInt(-560, 300));
      double a = scale * random.nextDouble();
      double b = random.nextDouble();
      Graph graph =
          Graphs.of(
              3,
              new Layer.Dense(0, new double[] {a, scale * 1e-17, -Math.nextUp(a)}, new double[1]),
              new Layer.Nonlinear(1, 1, new Rectifier(-0.3)),
              new Layer.Dense(2, new double[] {random.nextDouble()}, new double[1]));
      assertEncloses(graph, new double[] {b * scale, scale, b * scale});
    }
  }

  @Test
  void replayEnclosesValuesAtAndBesideTies() {
    for (int trial = 0; trial < 300; trial++) {
      double step = trial % 2 == 0 ? random.nextDouble() : (float) random.nextDouble();
      Layer nudge = new Layer.Dense(0, new double[] {1, 1}, new double[1]);
      double tiny = random.nextInt(-1, 2) * 1e-30;
      assertEncloses(
          Graphs.of(2, nudge, new Layer.Quantize(1, new double[] {step})),
          new double[] {(random.nextInt(-200, 200) + 0.5) * step, tiny});
      assertEncloses(
          Graphs.of(2, nudge, new Layer.Half(1, 1)),
          new double[] {random.nextInt(1024, 2048) + 0.5, tiny});
    }
  }

  @Test
  void anExactTieIsDecided() {
    Graph mean =
        Graphs.of(
            2,
            new Layer.Dense(0, new double[] {0.5, 0.5}, new double[1]),
            new Layer.Quantize(1, new double[] {0.1f}));
    Enclosure out = assertEncloses(mean, new double[] {2.0 * 0.1f, 3.0 * 0.1f});
    assertEquals(2.0 * 0.1f, out.values()[0]);
    assertEquals(0, out.errors()[0]);
  }

  @Test
  void roundedWeightsAndOverflowAreNeverTakenAsExact() {
    Node third = new Node("third", new Layer.Dense(0, new double[] {1 / 3.0}, new double[1]), "/3");
    Graph graph = new Graph(List.of(new Node("input", new Layer.Input(1)), third), 1, 1);
    assertTrue(replay(graph, 1).errors()[0] >= Layer.WEIGHT_ROUNDINGS * 0x1p-53 / 3);

    Graph hidden = Graphs.of(1, new Layer.Half(0, 1), new Layer.Nonlinear(1, 1, Rectifier.RELU));
    assertFalse(replay(hidden, -70000).isFinite());
  }

  private static Enclosure assertEncloses(Graph graph, double[] input) {
    Enclosure out = replay(graph, input);
    BigDecimal[] exact = RationalGraph.output(graph, input);
    for (int j = 0; j < exact.length; j++) {
      assertTrue(new BigDecimal(out.lower(j)).compareTo(exact[j]) <= 0, "lower limit");
      assertTrue(new BigDecimal(out.upper(j)).compareTo(exact[j]) >= 0, "upper limit");
    }
    return out;
  }

  private static Enclosure replay(Graph graph, double... input) {
    return new Evaluator(graph).enclose(Enclosure.exactly(input))[graph.output()];
  }

  private static double dot(double[] a, double[] b) {
    double sum = 0;
    for (int i = 0; i < a.length; i++) {
      sum += a[i] * b[i];
    }
    return sum;
  }
}
