package org.hexagondiff.pair;

import static org.hexagondiff.graph.GraphBuilder.INPUT;
import static org.hexagondiff.pair.Nets.assertCounts;
import static org.hexagondiff.pair.Nets.match;
import static org.hexagondiff.pair.Nets.partners;
import static org.hexagondiff.pair.Nets.range;
import static org.hexagondiff.pair.Nets.relu;
import static org.hexagondiff.pair.Nets.shuffled;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.util.Arrays;
import java.util.Random;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.graph.Groups;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.pair.Nets.Weights;
import org.junit.jupiter.api.Test;

class ConvolutionPairingTest {
  private static final int SIDE = 6;
  private static final int POSITIONS = SIDE * SIDE;
  private static final int FILTERS = 8;
  private static final int SIZE = FILTERS * POSITIONS;

  private final Random random = new Random(5);
  private final Weights filters = Weights.random(random, 9, 3, FILTERS);

  @Test
  void permutedAndPrunedFiltersArePairedThroughAMaxPool() {
    // The last filter is dead on every sample, so its pool sees only what leaks.
    filters.bias()[FILTERS - 1] = -100;
    int[] kept = {5, 7, 0, 2, 6, 1};
    Pair pair = match(pooled(filters), pooled(filters.noisy(random, 0.05).select(range(3), kept)));
    int perFilter = POSITIONS + POSITIONS / 2 + POSITIONS / 4;
    assertCounts(0, 6 * perFilter, 2 * perFilter, pair);
    for (Twin twin : pair.twins()) {
      int size = twin.partners().length;
      assertArrayEquals(partners(size, maps(kept, size / FILTERS)), twin.partners());
    }
  }

  private static Graph pooled(Weights weights) {
    GraphBuilder graph = new GraphBuilder(3 * POSITIONS);
    int tensor = relu(graph, "relu", weights.convolve(graph, INPUT, SIDE));
    int[] members = new int[graph.size(tensor)];
    for (int k = 0; k < members.length; k++) {
      int row = k / 4 / (SIDE / 2);
      int column = k / 4 % (SIDE / 2);
      members[k] = (2 * row + k % 4 / 2) * SIDE + 2 * column + k % 2;
    }
    int[] starts = Arrays.stream(range(members.length / 4 + 1)).map(g -> 4 * g).toArray();
    return graph.build(new Groups(graph, "pool").max(tensor, starts, members));
  }

  @Test
  void channelsLastIsPairedWithChannelsFirst() {
    assertFindsLayout(
        Arrays.stream(range(SIZE)).map(i -> i % FILTERS * POSITIONS + i / FILTERS).toArray());
  }

  @Test
  void featureMapsInAnyOtherOrderArePairedNeuronByNeuron() {
    assertFindsLayout(shuffled(random, SIZE));
  }

  private void assertFindsLayout(int[] sources) {
    GraphBuilder second = new GraphBuilder(3 * POSITIONS);
    int tensor = filters.noisy(random, 0.01).convolve(second, INPUT, SIDE);
    double[] scales = random.doubles(SIZE, 0.5, 2).toArray();
    tensor =
        second.add(
            "layout", new Layer.Sparse(tensor, range(SIZE + 1), sources, scales, new double[SIZE]));
    // A rounding keeps the builder from undoing the layout.
    tensor = second.add("half", new Layer.Half(tensor, SIZE));
    Pair pair = match(plain(filters, SIDE), second.build(relu(second, "relu", tensor)));
    assertArrayEquals(partners(SIZE, sources), pair.twins().get(0).partners());
  }

  @Test
  void largeFeatureMapsArePairedAsWholes() {
    int side = 64;
    int[] order = shuffled(random, FILTERS);
    Pair pair = match(plain(filters, side), plain(filters.select(range(3), order), side));
    assertArrayEquals(
        partners(FILTERS * side * side, maps(order, side * side)), pair.twins().get(0).partners());
  }

  /** Sampling could not tell these filters apart, which differ only in scale. */
  @Test
  void aFoldedNormalisationIsPairedByStructureInAnyLayout() {
    int side = 32;
    int size = FILTERS * side * side;
    double[] same = new double[filters.weights().length];
    Arrays.setAll(same, k -> filters.weights()[k - k % FILTERS]);
    Weights alike = new Weights(3, same, new double[FILTERS]);
    double[] gains = random.doubles(FILTERS, -3, 3).toArray();
    double[] folded = new double[same.length];
    Arrays.setAll(folded, k -> (float) (same[k] * gains[k % FILTERS]));
    int[] sources = shuffled(random, size);
    double[] scales = Arrays.stream(sources).mapToDouble(j -> gains[j / side / side]).toArray();

    GraphBuilder second = new GraphBuilder(3 * side * side);
    int tensor = alike.convolve(second, INPUT, side);
    tensor =
        second.add(
            "norm", new Layer.Sparse(tensor, range(size + 1), sources, scales, new double[size]));
    tensor = second.add("half", new Layer.Half(tensor, size));
    Graph first = plain(new Weights(3, folded, alike.bias()), side);
    Pair pair = match(first, second.build(relu(second, "relu", tensor)));
    assertArrayEquals(partners(size, sources), pair.twins().get(0).partners());
  }

  private static Graph plain(Weights weights, int side) {
    GraphBuilder graph = new GraphBuilder(3 * side * side);
    return graph.build(relu(graph, "relu", weights.convolve(graph, INPUT, side)));
  }

  /** The neurons of the listed feature maps. */
  private static int[] maps(int[] channels, int positions) {
    return Arrays.stream(range(channels.length * positions))
        .map(i -> channels[i / positions] * positions + i % positions)
        .toArray();
  }
}
