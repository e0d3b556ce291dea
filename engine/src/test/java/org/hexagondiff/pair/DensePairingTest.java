package org.hexagondiff.pair;

import static org.hexagondiff.graph.GraphBuilder.INPUT;
import static org.hexagondiff.pair.Nets.assertCounts;
import static org.hexagondiff.pair.Nets.layers;
import static org.hexagondiff.pair.Nets.match;
import static org.hexagondiff.pair.Nets.partners;
import static org.hexagondiff.pair.Nets.perceptron;
import static org.hexagondiff.pair.Nets.range;
import static org.hexagondiff.pair.Nets.relu;
import static org.hexagondiff.pair.Nets.shuffled;
import static org.hexagondiff.pair.Nets.twinNames;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.hexagondiff.activation.Activations;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.graph.Groups;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Scaling;
import org.hexagondiff.pair.Nets.Weights;
import org.junit.jupiter.api.Test;

class DensePairingTest {
  private final Random random = new Random(3);

  @Test
  void closeWeightsNeedNoSamplesButOneSwapDoes() {
    Weights[] w = layers(random, 20, 300, 3);
    assertTrue(NearCopies.are(perceptron(w), perceptron(w[0].noisy(random, 0.05), w[1])));
    int[] order = range(300);
    order[7] = 200;
    order[200] = 7;
    assertFalse(NearCopies.are(perceptron(w), reordered(w, order)));
    assertFinds(w, order);
  }

  @Test
  void zeroedWeightsKeepNeuronsInPlaceButHideNoPermutation() {
    Weights[] w = layers(random, 20, 30, 3);
    double[] kept = Arrays.stream(w[0].weights()).map(v -> Math.abs(v) < 0.4 ? 0 : v).toArray();
    double[] bias = w[0].bias().clone();
    bias[0] = -9;
    for (int i = 0; i < 20; i++) {
      kept[30 * i] = 0;
    }
    Weights[] pruned = {new Weights(20, kept, bias), w[1]};
    assertTrue(NearCopies.are(perceptron(w), perceptron(pruned)));
    assertTrue(NearCopies.are(perceptron(pruned), perceptron(w)));
    Graph permuted = reordered(pruned, shuffled(random, 30));
    assertFalse(NearCopies.are(perceptron(w), permuted));
    assertFalse(NearCopies.are(perceptron(pruned), permuted));
  }

  @Test
  void permutedNeuronsAreFoundEvenWithFewInputs() {
    assertFinds(
        layers(random, 3, 50, 50, 50, 2),
        shuffled(random, 50),
        shuffled(random, 50),
        shuffled(random, 50));
  }

  @Test
  void permutedNeuronsAreFoundInALayerTooWideToCompareInFull() {
    assertFinds(layers(random, 30, 6000, 2), shuffled(random, 6000));
  }

  @Test
  void permutedNeuronsAreFoundBehindALayerThatIsDeadOnEverySample() {
    Weights[] w = layers(random, 10, 20, 20, 2);
    w[0] = w[0].shifted(-100);
    assertFinds(w, shuffled(random, 20), shuffled(random, 20));
  }

  @Test
  void prunedNeuronsStayUnpaired() {
    int[] kept = Arrays.stream(range(40)).filter(i -> i % 13 != 3).toArray();
    Pair pair =
        assertFinds(layers(random, 30, 40, 40, 2), kept, Arrays.copyOf(shuffled(random, 40), 10));
    assertEquals(
        List.of(
            "Relu 'relu1' with 'relu1': 37 paired, 3 unpaired in the first",
            "Relu 'relu2' with 'relu2': 10 paired in another order, 30 unpaired in the first"),
        NeuronCensus.of(pair).layers());
  }

  @Test
  void rescaledNeuronsAreFound() {
    Weights[] w = layers(random, 10, 16, 2);
    int[] order = shuffled(random, 16);
    double[] scales = random.doubles(16, -9, 9).map(Math::exp).toArray();
    GraphBuilder second = new GraphBuilder(10);
    int tensor = w[0].select(range(10), order).dense(second, INPUT);
    tensor =
        relu(
            second, "relu", new Scaling(second, "scale").affine(tensor, scales, new double[1], ""));
    Pair pair = match(perceptron(w), second.build(w[1].dense(second, tensor)));
    assertArrayEquals(partners(16, order), pair.twins().get(0).partners());
  }

  @Test
  void repeatedAndConstantNeuronsKeepTheirPlaces() {
    Weights[] w = layers(random, 10, 8, 2);
    w[0] = w[0].select(range(10), new int[] {0, 0, 0, 0, 1, 1, 2, 3});
    Weights zeroed = w[0].select(range(10), range(8));
    for (int i = 0; i < 10; i++) {
      zeroed.weights()[i * 8 + 6] = 0;
    }
    Pair pair = match(perceptron(w), perceptron(zeroed, w[1]));
    assertArrayEquals(range(8), pair.twins().get(0).partners());
  }

  @Test
  void unrelatedNetworksStayUnpaired() {
    Graph teacher = perceptron(layers(random, 64, 32, 32, 10));
    assertCounts(0, 0, 88, match(teacher, perceptron(layers(random, 64, 24, 10))));
    assertCounts(0, 0, 128, match(teacher, perceptron(layers(random, 64, 32, 32, 10))));
  }

  @Test
  void theReluThatAQuantiserAbsorbedIsPairedAndItsOtherClipsAreNot() {
    Weights[] w = layers(random, 20, 16, 16, 4);
    GraphBuilder second = new GraphBuilder(20);
    int tensor = quantise(second, "input", INPUT, 0, 1);
    tensor = quantise(second, "absorbed", w[0].noisy(random, 0.02).dense(second, tensor), -0.02, 4);
    tensor = quantise(second, "before", w[1].noisy(random, 0.02).dense(second, tensor), -4, 4);
    tensor = quantise(second, "after", relu(second, "kept", tensor), 0, 4);
    tensor = quantise(second, "output", w[2].dense(second, tensor), -8, 8);
    Pair pair = match(perceptron(w), second.build(tensor));
    assertEquals(List.of("relu1=absorbed", "relu2=kept"), twinNames(pair));
    for (Twin twin : pair.twins()) {
      assertArrayEquals(range(16), twin.partners());
    }
  }

  private static int quantise(GraphBuilder graph, String name, int input, double low, double high) {
    double[] steps = new double[graph.size(input)];
    Arrays.fill(steps, (high - low) / 255);
    int clipped = new Scaling(graph, name).clip(input, new double[] {low}, new double[] {high});
    return graph.add(name, new Layer.Quantize(clipped, steps));
  }

  @Test
  void aSoftmaxIsPairedBehindFloat16Tensors() {
    Weights[] w = layers(random, 20, 16, 10);
    Pair pair = match(classifier(w, false), classifier(w, true));
    assertEquals(0, NeuronCensus.of(pair).unpaired());
    for (Twin twin : pair.twins()) {
      assertArrayEquals(range(twin.partners().length), twin.partners());
    }
  }

  private static Graph classifier(Weights[] w, boolean half) {
    GraphBuilder graph = new GraphBuilder(20);
    int tensor = w[0].dense(graph, INPUT);
    tensor = half ? graph.add("cast", new Layer.Half(tensor, 16)) : tensor;
    tensor = w[1].dense(graph, relu(graph, "relu", tensor));
    return graph.build(
        new Groups(graph, "softmax")
            .probabilities(tensor, Activations.SOFTPLUS, Activations.SIGMOID));
  }

  @Test
  void parallelBranchesArePairedInWhicheverOrderTheyWereWritten() {
    Weights left = Weights.random(random, 1, 20, 16);
    Weights right = Weights.random(random, 1, 20, 16);
    Graph first = branches("left", left, "right", right);
    Graph second = branches("right", right.noisy(random, 0.01), "left", left.noisy(random, 0.01));
    assertEquals(List.of("left=left", "right=right"), twinNames(match(first, second)));
  }

  private static Graph branches(String name, Weights one, String otherName, Weights other) {
    GraphBuilder graph = new GraphBuilder(20);
    int left = relu(graph, name, one.dense(graph, INPUT));
    return graph.build(graph.sum("add", left, relu(graph, otherName, other.dense(graph, INPUT))));
  }

  @Test
  void aDeepResidualNetworkIsPairedAroundADroppedBlock() {
    int[] widths = new int[101];
    Arrays.fill(widths, 12);
    Weights[] blocks = layers(random, widths);
    List<String> expected =
        Arrays.stream(range(100)).filter(k -> k != 40).mapToObj(k -> k + "=" + k).toList();
    assertEquals(expected, twinNames(match(residual(blocks, -1), residual(blocks, 40))));
  }

  private Graph residual(Weights[] blocks, int dropped) {
    GraphBuilder graph = new GraphBuilder(12);
    int tensor = INPUT;
    for (int k = 0; k < blocks.length; k++) {
      if (k != dropped) {
        int branch = relu(graph, "" + k, blocks[k].noisy(random, 0.01).dense(graph, tensor));
        branch = new Scaling(graph, "damp").affine(branch, new double[] {0.05}, new double[1], "");
        tensor = graph.sum("add", tensor, branch);
      }
    }
    return graph.build(tensor);
  }

  private static Pair assertFinds(Weights[] layers, int[]... kept) {
    Pair pair = match(perceptron(layers), reordered(layers, kept));
    assertEquals(kept.length, pair.twins().size());
    for (int k = 0; k < kept.length; k++) {
      assertArrayEquals(partners(layers[k].bias().length, kept[k]), pair.twins().get(k).partners());
    }
    return pair;
  }

  private static Graph reordered(Weights[] layers, int[]... kept) {
    Weights[] moved = new Weights[layers.length];
    for (int k = 0; k < layers.length; k++) {
      int[] inputs = k == 0 ? range(layers[k].inputs()) : kept[k - 1];
      moved[k] =
          layers[k].select(inputs, k < kept.length ? kept[k] : range(layers[k].bias().length));
    }
    return perceptron(moved);
  }
}
