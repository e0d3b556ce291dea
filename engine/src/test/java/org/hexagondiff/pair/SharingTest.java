package org.hexagondiff.pair;

import static org.hexagondiff.pair.Nets.assertCounts;
import static org.hexagondiff.pair.Nets.layers;
import static org.hexagondiff.pair.Nets.match;
import static org.hexagondiff.pair.Nets.perceptron;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.hexagondiff.activation.Activations;
import org.hexagondiff.graph.Activation;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Node;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.graph.Window;
import org.hexagondiff.pair.Nets.Weights;
import org.junit.jupiter.api.Test;

class SharingTest {
  private static final int WIDTH = 4;

  @Test
  void aNetworkAgainstItsCopyHasOneEnd() {
    Pair pair =
        match(
            perceptron(layers(new Random(1), 5, 8, 8, 3)),
            perceptron(layers(new Random(1), 5, 8, 8, 3)));
    assertEquals(pair.first(), pair.second());
    assertCounts(16, 0, 0, pair);
  }

  @Test
  void sharingStopsAtAWeightThatDiffersInItsLastBit() {
    Weights[] changed = layers(new Random(1), 5, 8, 7, 6, 3);
    changed[1].weights()[5] = Math.nextUp(changed[1].weights()[5]);
    Pair pair = match(perceptron(layers(new Random(1), 5, 8, 7, 6, 3)), perceptron(changed));
    assertNotEquals(pair.first(), pair.second());
    assertCounts(8, 13, 0, pair);
  }

  @Test
  void unsharedLayersArePairedInPlace() {
    Graph graph = perceptron(layers(new Random(1), 5, 8, 8, 3));
    Pair pair = Nets.checked(Matcher.match(graph, graph, false, () -> false), graph, graph);
    assertEquals(2 * graph.nodes().size() - 1, pair.nodes().size());
    assertCounts(0, 16, 0, pair);
    assertArrayEquals(Nets.range(8), pair.twins().get(1).partners());
  }

  @Test
  void layersThatDifferInAnyOneRespectAreNotShared() {
    List<Node> variants = variants();
    List<Node> copies = variants();
    for (int i = 0; i < variants.size(); i++) {
      for (int j = 0; j < copies.size(); j++) {
        Pair pair = match(graphOf(variants.get(i)), graphOf(copies.get(j)));
        assertEquals(i == j, pair.first().equals(pair.second()), i + " against " + j);
        assertEquals(i == j, new Sameness(variants.get(i)).equals(new Sameness(copies.get(j))));
      }
    }
  }

  private static List<Node> variants() {
    double[] ones = {1, 1, 1, 1};
    double[] others = {1, 1, 1, 2};
    int[] starts = {0, 1, 2, 3, 4};
    int[] columns = {0, 1, 2, 3};
    double[] taps = {1, 2};
    double[] one = {1};
    return List.of(
        node(new Layer.Dense(0, ones, one)),
        node(new Layer.Dense(0, others, one)),
        node(new Layer.Dense(0, ones, new double[] {2})),
        new Node("", new Layer.Dense(0, ones, one), "a quotient"),
        new Node("", new Layer.Dense(0, ones, one), "another quotient"),
        node(new Layer.Sparse(0, starts, columns, ones, ones)),
        node(new Layer.Sparse(0, starts, columns, others, ones)),
        node(new Layer.Sparse(0, starts, columns, ones, others)),
        node(new Layer.Sparse(0, starts, new int[] {0, 1, 3, 2}, ones, ones)),
        node(new Layer.Sparse(0, new int[] {0, 2, 2, 3, 4}, columns, ones, ones)),
        node(new Layer.Convolution(0, row(1, 1, 0), taps, one)),
        node(new Layer.Convolution(0, row(2, 1, 0), taps, one)),
        node(new Layer.Convolution(0, row(1, 2, 0), taps, one)),
        node(new Layer.Convolution(0, row(1, 1, 1), taps, one)),
        node(new Layer.Convolution(0, row(1, 1, 0), new double[] {2, 1}, one)),
        node(new Layer.Convolution(0, row(1, 1, 0), taps, new double[] {2})),
        node(new Layer.Quantize(0, ones)),
        node(new Layer.Quantize(0, others)),
        node(new Layer.Half(0, WIDTH)),
        node(new Layer.Sum(0, 0, WIDTH)),
        node(new Rectifier(0)),
        node(new Rectifier(0.01)),
        node(Activations.TANH),
        node(Activations.SIGMOID),
        node(Activations.SILU),
        node(Activations.GELU),
        node(Activations.GELU_TANH),
        node(Activations.gelu(0.7)),
        node(Activations.gelu(Math.nextUp(0.7))));
  }

  private static Window row(int stride, int dilation, int padding) {
    Window.Axis columns = new Window.Axis(WIDTH, 2, 2, stride, dilation, padding);
    return new Window(1, 1, 1, new Window.Axis(1, 1, 1, 1, 1, 0), columns);
  }

  private static Node node(Activation activation) {
    return node(new Layer.Nonlinear(0, WIDTH, activation));
  }

  private static Node node(Layer layer) {
    return new Node("", layer);
  }

  private static Graph graphOf(Node last) {
    return new Graph(List.of(node(new Layer.Input(WIDTH)), last), 1, 1);
  }

  /** Few kinds of layer give many repeats, unused layers and would-be twins that cross. */
  @Test
  void randomBranchingGraphsKeepTheirFunctions() {
    Random random = new Random(7);
    Weights[] pool = layers(random, WIDTH, WIDTH, WIDTH);
    int twins = 0;
    for (int trial = 0; trial < 300; trial++) {
      Graph first = randomGraph(new Random(trial), pool);
      Weights[] moved = {pool[0], pool[1].noisy(random, 0.01)};
      Graph second = randomGraph(trial % 3 == 0 ? new Random(trial) : random, moved);
      twins += match(first, second).twins().size();
      twins +=
          Nets.checked(Matcher.match(first, second, false, () -> false), first, second)
              .twins()
              .size();
      Pair itself = match(first, first);
      assertEquals(itself.first(), itself.second());
    }
    assertNotEquals(0, twins);
  }

  private static Graph randomGraph(Random random, Weights[] pool) {
    List<Node> nodes = new ArrayList<>(List.of(node(new Layer.Input(WIDTH))));
    for (int t = 1; t <= 24; t++) {
      int input = t - 1 - random.nextInt(Math.min(t, 4));
      Weights weights = pool[random.nextInt(pool.length)];
      nodes.add(
          node(
              switch (random.nextInt(7)) {
                case 0, 1 -> new Layer.Dense(input, weights.weights(), weights.bias());
                case 2, 3 -> new Layer.Sum(input, random.nextInt(t), WIDTH);
                case 4, 5 -> new Layer.Nonlinear(input, WIDTH, Rectifier.RELU);
                default -> new Layer.Half(input, WIDTH);
              }));
    }
    return new Graph(nodes, nodes.size() - 1, nodes.size() - 1);
  }
}
