package org.hexagondiff.pair;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.hexagondiff.eval.Evaluator;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.graph.Window;

/** Small networks for the matcher's tests, and the checks that every pair must pass. */
final class Nets {
  private Nets() {}

  /** The numbers of a dense layer, or of a 3x3 convolution if there are nine rows an input. */
  @SuppressWarnings("ArrayRecordComponent")
  record Weights(int inputs, double[] weights, double[] bias) {
    static Weights random(Random random, int taps, int inputs, int outputs) {
      double scale = Math.sqrt(2.0 / (taps * inputs));
      return new Weights(
          inputs,
          gaussians(random, taps * inputs * outputs, scale),
          gaussians(random, outputs, 0.1));
    }

    Weights noisy(Random random, double share) {
      double[] moved =
          Arrays.stream(weights).map(w -> w * (1 + share * random.nextGaussian())).toArray();
      return new Weights(inputs, moved, bias);
    }

    /** Keeps the listed inputs and outputs, in that order. */
    Weights select(int[] from, int[] to) {
      int taps = weights.length / inputs / bias.length;
      double[] kept = new double[taps * from.length * to.length];
      int at = 0;
      for (int tap = 0; tap < taps; tap++) {
        for (int i : from) {
          for (int j : to) {
            kept[at++] = weights[(tap * inputs + i) * bias.length + j];
          }
        }
      }
      return new Weights(from.length, kept, Arrays.stream(to).mapToDouble(j -> bias[j]).toArray());
    }

    Weights shifted(double shift) {
      return new Weights(inputs, weights, Arrays.stream(bias).map(b -> b + shift).toArray());
    }

    int dense(GraphBuilder graph, int input) {
      return graph.dense("dense", input, weights, bias);
    }

    int convolve(GraphBuilder graph, int input, int side) {
      Window.Axis axis = new Window.Axis(side, side, 3, 1, 1, 1);
      Window window = new Window(inputs, bias.length, 1, axis, axis);
      return graph.add("conv", new Layer.Convolution(input, window, weights, bias));
    }
  }

  static double[] gaussians(Random random, int count, double scale) {
    return IntStream.range(0, count).mapToDouble(i -> scale * random.nextGaussian()).toArray();
  }

  static Weights[] layers(Random random, int... widths) {
    return IntStream.range(1, widths.length)
        .mapToObj(k -> Weights.random(random, 1, widths[k - 1], widths[k]))
        .toArray(Weights[]::new);
  }

  /** Dense layers with ReLUs between them. */
  static Graph perceptron(Weights... layers) {
    GraphBuilder graph = new GraphBuilder(layers[0].inputs());
    int tensor = layers[0].dense(graph, GraphBuilder.INPUT);
    for (int k = 1; k < layers.length; k++) {
      tensor = layers[k].dense(graph, relu(graph, "relu" + k, tensor));
    }
    return graph.build(tensor);
  }

  static int relu(GraphBuilder graph, String name, int input) {
    return graph.activate(name, input, Rectifier.RELU);
  }

  static int[] range(int size) {
    return IntStream.range(0, size).toArray();
  }

  static int[] shuffled(Random random, int size) {
    List<Integer> order = new ArrayList<>(IntStream.range(0, size).boxed().toList());
    Collections.shuffle(order, random);
    return order.stream().mapToInt(i -> i).toArray();
  }

  /**
   * The partners of a layer of {@code size} neurons, of which the second network has {@code kept}.
   */
  static int[] partners(int size, int[] kept) {
    int[] partners = new int[size];
    Arrays.fill(partners, -1);
    for (int j = 0; j < kept.length; j++) {
      partners[kept[j]] = j;
    }
    return partners;
  }

  static Pair match(Graph first, Graph second) {
    return checked(Matcher.match(first, second, true, () -> false), first, second);
  }

  /** Checks that a pair is well formed and computes exactly what the two graphs do. */
  static Pair checked(Pair pair, Graph first, Graph second) {
    boolean[] inFirst = Union.needed(pair.nodes(), pair.first());
    boolean[] inSecond = Union.needed(pair.nodes(), pair.second());
    for (int t = 1; t < inFirst.length; t++) {
      assertTrue(inFirst[t] || inSecond[t], "a layer is unused");
      for (int input : pair.layer(t).inputs()) {
        assertTrue(input >= 0 && input < t, "the order is not topological");
      }
    }
    for (Twin twin : pair.twins()) {
      Layer.Nonlinear a = (Layer.Nonlinear) pair.layer(twin.first());
      Layer.Nonlinear b = (Layer.Nonlinear) pair.layer(twin.second());
      assertTrue(a.activation().distanceTo(b.activation()) < 1e-3);
      assertTrue(!inSecond[twin.first()] && !inFirst[twin.second()]);
      assertEquals(a.size(), twin.partners().length);
      int[] used = Arrays.stream(twin.partners()).filter(j -> j != -1).toArray();
      assertEquals(
          used.length, Arrays.stream(used).filter(j -> j >= 0 && j < b.size()).distinct().count());
    }
    double[] input = gaussians(new Random(1), first.inputSize(), 1);
    Evaluator both = new Evaluator(new Graph(pair.nodes(), 0, 0));
    both.evaluate(input);
    assertComputes(both, pair.first(), first, input);
    assertComputes(both, pair.second(), second, input);
    return pair;
  }

  private static void assertComputes(Evaluator pair, Pair.Ends ends, Graph graph, double[] input) {
    Evaluator alone = new Evaluator(graph);
    assertArrayEquals(alone.evaluate(input), pair.values(ends.output()));
    assertArrayEquals(alone.values(graph.logits()), pair.values(ends.logits()));
  }

  /** The names of each twin's layers, as {@code first=second}. */
  static List<String> twinNames(Pair pair) {
    return pair.twins().stream()
        .map(t -> pair.nodes().get(t.first()).name() + "=" + pair.nodes().get(t.second()).name())
        .toList();
  }

  static void assertCounts(int shared, int paired, int unpaired, Pair pair) {
    NeuronCensus census = NeuronCensus.of(pair);
    assertEquals(
        List.of(shared, paired, unpaired),
        List.of(census.shared(), census.paired(), census.unpaired()),
        String.join("\n", census.layers()));
  }
}
