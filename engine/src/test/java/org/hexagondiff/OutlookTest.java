package org.hexagondiff;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What a call says when it decides nothing. */
class OutlookTest {
  private static final Options DEFAULTS = Options.defaults();

  @ParameterizedTest
  @CsvSource({
    "mlp_tanh_fp16w, 0",
    "mlp_gelu_fp16w, 1e-9",
    "mlp_relu_fp16w, 0",
    "mlp_relu_fp16w, 1e-3"
  })
  void aSearchThatNoSplitCanAdvanceEnds(String name, double radius) {
    Network network = Testdata.network(name, "first");
    Region region = Neighbourhood.none().withRadius(radius).around(filled(network, 0.25));
    NetworkPair pair = NetworkPair.prepare(network, network);
    Options options = DEFAULTS.withArithmetic(Arithmetic.FLOAT32).withMaxSubproblems(5000);
    for (Result result :
        new Result[] {
          pair.verify(region, Property.epsilon(1e-7), options),
          pair.bound(region, Norm.LINF, 0.05, options)
        }) {
      assertEquals(Optional.of(Reason.PRECISION), result.reason(), result.toString());
      assertFalse(result.outlook().orElseThrow().moreTimeHelps());
      assertEquals(Remedy.REAL_ARITHMETIC, result.outlook().orElseThrow().remedy());
    }
  }

  @Test
  void theProvedShareLeavesOutWhatViolates() {
    // The second network departs from the first where the input passes 0.75.
    Network first = ramp(0);
    Region box = Region.box(new double[] {0}, new double[] {1});
    Options prover = DEFAULTS.withAttack(false).withNeuronSplits(false).withMaxSubproblems(4);
    Result result = NetworkPair.prepare(first, ramp(1)).verify(box, Property.epsilon(0.01), prover);
    Outlook outlook = result.outlook().orElseThrow();
    double share = outlook.provedShare().orElseThrow();
    assertTrue(0.5 <= share && share <= 0.76, outlook.toString());
  }

  @Test
  void aBoxFarPastReachAsksForASmallerRegion() {
    Region wide = Neighbourhood.none().withRadius(0.5).around(new double[64]);
    Result result =
        Testdata.pair("mlp_tanh_fp16w")
            .verify(
                wide, Property.epsilon(1e-3), DEFAULTS.withAttack(false).withMaxSubproblems(16));
    assertEquals(Remedy.SMALLER_REGION, result.outlook().orElseThrow().remedy());
  }

  @Test
  void aBoxThatGetsNoBoundStillHasItsCentreEvaluated() {
    Region level = Region.box(new double[] {0}, new double[] {0.5});
    Region rising = Region.box(new double[] {1}, new double[] {2});
    Result result =
        NetworkPair.prepare(ramp(0), ramp(1))
            .verify(
                Region.union(List.of(level, rising)),
                Property.epsilon(10),
                DEFAULTS.withMaxSubproblems(1));
    assertEquals(Optional.of(Reason.SUBPROBLEM_LIMIT), result.reason());
    assertEquals(0.75, result.found().orElseThrow(), 1e-12);
  }

  @Test
  void aLargePairIsAttackedBeforeItsBoxGetsABound() {
    // The two agree at the origin, and the only subproblem goes to that point.
    NetworkPair pair = NetworkPair.prepare(deepOdd(1), deepOdd(2));
    Region origin = Region.box(new double[] {0}, new double[] {0});
    Region around = Region.box(new double[] {-1}, new double[] {1});
    Result result =
        pair.verify(
            Region.union(List.of(origin, around)),
            Property.epsilon(1e-3),
            DEFAULTS.withMaxSubproblems(1));
    assertEquals(Verdict.DIFFERENT, result.verdict());
  }

  @Test
  void anOverflowNamesItsTensor() {
    Region huge = Neighbourhood.none().withRadius(1e6).around(new double[64]);
    Result result =
        Testdata.pair("mlp_true_fp16")
            .verify(huge, Property.epsilon(1), DEFAULTS.withAttack(false));
    assertEquals(Optional.of(Reason.OVERFLOW), result.reason());
    assertFalse(result.outlook().orElseThrow().overflowing().orElseThrow().isEmpty());
  }

  @Test
  void anOverflowIsNamedEvenIfALimitEndsItsHalving() {
    Region huge = Neighbourhood.none().withRadius(1e300).around(new double[64]);
    Result result =
        Testdata.pair("mlp_relu_fp16w")
            .verify(huge, Property.epsilon(1), DEFAULTS.withAttack(false).withMaxSubproblems(3));
    Outlook outlook = result.outlook().orElseThrow();
    assertFalse(outlook.moreTimeHelps());
    assertEquals(Remedy.SMALLER_REGION, outlook.remedy());
    assertFalse(outlook.overflowing().orElseThrow().isEmpty());
  }

  @Test
  void theTimeoutCoversPairingOnDemand() {
    NetworkPair pair =
        NetworkPair.prepare(
            Testdata.network("mlp_permuted", "first"), Testdata.network("mlp_permuted", "second"));
    Region box = Testdata.region("mlp_permuted", "box");
    Result late = pair.verify(box, Property.top1(), DEFAULTS.withTimeout(Duration.ZERO));
    assertEquals(Optional.of(Reason.TIMEOUT), late.reason());
    assertEquals(Remedy.MORE_TIME, late.outlook().orElseThrow().remedy());
    assertFalse(pair.isMatched());
    Result done = pair.verify(box, Property.top1(), DEFAULTS);
    assertEquals(Verdict.EQUIVALENT, done.verdict());
    assertTrue(pair.isMatched() && done.outlook().isEmpty());
  }

  private static double[] filled(Network network, double value) {
    double[] input = new double[network.inputSize()];
    Arrays.fill(input, value);
    return input;
  }

  private static Network deepOdd(double gain) {
    int width = 512;
    double[][] column = new double[width][];
    Arrays.setAll(column, row -> new double[] {1});
    double[][] means = new double[width][width];
    Arrays.stream(means).forEach(row -> Arrays.fill(row, 1.0 / width));
    Network.Builder layers = Network.builder(1).dense(column, new double[width]).tanh();
    for (int layer = 0; layer < 10; layer++) {
      layers.dense(means, new double[width]).tanh();
    }
    double[][] last = new double[1][width];
    last[0][0] = gain;
    return layers.dense(last, new double[1]).build();
  }

  private static Network ramp(double slope) {
    return Network.builder(1)
        .dense(new double[][] {{1}}, new double[] {-0.75})
        .relu()
        .dense(new double[][] {{slope}}, new double[1])
        .build();
  }
}
