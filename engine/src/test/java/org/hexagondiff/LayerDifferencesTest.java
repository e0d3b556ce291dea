package org.hexagondiff;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.hexagondiff.bound.RandomPair;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Node;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class LayerDifferencesTest {
  @ParameterizedTest
  @EnumSource(RandomPair.Family.class)
  void eachLayersBoundHoldsItsDifference(RandomPair.Family family) {
    int inner = 0;
    for (long seed = 0; seed < 20; seed++) {
      RandomPair random = RandomPair.of(seed, family);
      List<Difference> layers =
          NetworkPair.prepare(Networks.of(random.first()), Networks.of(random.second()))
              .layerDifferences(
                  Region.box(random.box().lower(), random.box().upper()),
                  random.sample(new SplittableRandom(seed)));
      for (Difference layer : layers) {
        assertTrue(
            layer.found().orElseThrow() <= layer.bound().orElse(Double.POSITIVE_INFINITY),
            "seed " + seed + ": " + layer);
      }
      inner += layers.size() - 1;
    }
    assertTrue(inner > 0);
  }

  /** The product has more neurons than a factor, or fewer. */
  @ParameterizedTest
  @CsvSource({"6, 2, true", "6, 2, false", "2, 6, true", "2, 6, false"})
  void aProductShowsTheLastNeuronOfEitherFactor(int side, int inner, boolean left) {
    Network first = product(side, inner, 0, 0);
    Network second = product(side, inner, left ? 0.125 : 0, left ? 0 : 0.125);
    Difference product =
        NetworkPair.prepare(first, second)
            .layerDifferences(Region.box(new double[] {0}, new double[] {1}), new double[] {1})
            .get(0);
    assertEquals(0.125, product.found().orElseThrow());
    assertEquals(0.125, product.bound().orElseThrow(), 1e-9);
  }

  private static Network product(int side, int inner, double leftChange, double rightChange) {
    int size = side * inner;
    List<Node> nodes =
        Stream.of(
                new Layer.Input(1),
                factor(size, 1, leftChange),
                factor(size, 2, rightChange),
                new Layer.Product(1, 2, 1, side, inner, side, Double.POSITIVE_INFINITY))
            .map(layer -> new Node(layer.title(), layer))
            .toList();
    return Networks.of(new Graph(nodes, 3, 3));
  }

  private static Layer factor(int size, double weight, double lastChange) {
    double[] weights = new double[size];
    Arrays.fill(weights, weight);
    weights[size - 1] += lastChange;
    return new Layer.Dense(0, weights, new double[size]);
  }
}
