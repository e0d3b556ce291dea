package org.hexagondiff;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PartingTest {
  private static final Region BOX = Region.box(new double[] {-1, -1, -1}, new double[] {1, 1, 1});

  /** Three dense layers with a tanh after each, and one weight moved in each of the given ones. */
  private static Network network(int... changed) {
    Random random = new Random(1);
    Network.Builder builder = Network.builder(3);
    for (int layer = 0; layer < 3; layer++) {
      double[][] weights = new double[3][];
      for (int j = 0; j < 3; j++) {
        weights[j] = random.doubles(3, -1, 1).toArray();
      }
      for (int each : changed) {
        weights[1][2] += each == layer ? 0.5 : 0;
      }
      builder.dense(weights, new double[3]).tanh();
    }
    return builder.build();
  }

  private static Witness counterexample(Network first, Network second, Region region) {
    return NetworkPair.prepare(first, second)
        .verify(region, Property.epsilon(1e-3), Options.defaults())
        .counterexample()
        .orElseThrow();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2})
  void theFirstChangedLayerIsNamed(int layer) {
    Parting parting =
        counterexample(network(), network(layer, 2), BOX).parting(Options.defaults()).orElseThrow();
    assertEquals(List.of("layer " + (2 * layer + 1)), parting.firstNodes());
    assertEquals(layer == 2 ? 0 : 1, parting.more());
  }

  @Test
  void aChangeWithNoEffectAtTheInputIsPassedOver() {
    // The first layer's changed weight reads the last input, which is 0 here.
    Region flat = Region.box(new double[] {-1, -1, 0}, new double[] {1, 1, 0});
    Witness witness = counterexample(network(), network(0, 1), flat);
    assertEquals(
        List.of("layer 3"), witness.parting(Options.defaults()).orElseThrow().firstNodes());
  }

  @Test
  void withNoTimeLeftNothingIsSought() {
    Witness witness = counterexample(network(), network(0), BOX);
    assertTrue(witness.parting(Options.defaults().withTimeout(Duration.ZERO)).isEmpty());
  }

  @Test
  void aBoundAsWideAsTheOutputsRangesSaysSo() {
    Region wide = Region.box(new double[] {-99, -99, -99}, new double[] {99, 99, 99});
    double[][] steep = {{90, -70, 50}, {-60, 80, 40}, {30, 20, -90}};
    double[][] other = {{90, -70, 51}, {-60, 81, 40}, {31, 20, -90}};
    double[] none = new double[3];
    NetworkPair pair =
        NetworkPair.prepare(
            Network.builder(3).dense(steep, none).tanh().dense(steep, none).tanh().build(),
            Network.builder(3).dense(other, none).tanh().dense(steep, none).tanh().build());
    Options once = Options.defaults().withAttack(false).withMaxSubproblems(1);
    assertEquals(
        List.of(
            "The bound is no better than the outputs' own ranges: whatever the input, they lie"
                + " between -1 and 1."),
        pair.bound(wide, Norm.LINF, 0, once).notes());
    NetworkPair close = NetworkPair.prepare(network(), network(2));
    assertEquals(List.of(), close.bound(BOX, Norm.LINF, 0, once).notes());
  }
}
