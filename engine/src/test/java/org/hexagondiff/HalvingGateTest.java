package org.hexagondiff;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.Random;
import org.hexagondiff.graph.Float16;
import org.junit.jupiter.api.Test;

/**
 * Holds the subproblems of a search like those on ACAS Xu: five wide inputs and six ReLU layers.
 */
class HalvingGateTest {
  private static final int[] SIZES = {5, 16, 16, 16, 16, 16, 16, 5};

  /** About a tenth above the count, which one thread repeats exactly. */
  private static final long MOST_SUBPROBLEMS = 120;

  @Test
  void aFloat16CopyIsProvedInFewSubproblems() {
    double[] lower = new double[SIZES[0]];
    double[] upper = new double[SIZES[0]];
    Arrays.fill(lower, -0.2);
    Arrays.fill(upper, 0.2);
    Result result =
        NetworkPair.prepare(network(false), network(true))
            .verify(
                Region.box(lower, upper),
                Property.epsilon(0.05),
                Options.defaults().withMaxSubproblems(2000));
    assertEquals(Verdict.EQUIVALENT, result.verdict(), result.toString());
    assertTrue(result.subproblems() > MOST_SUBPROBLEMS / 2, "the gate is slack");
    assertTrue(result.subproblems() <= MOST_SUBPROBLEMS, result.subproblems() + " subproblems");
  }

  private static Network network(boolean rounded) {
    Random random = new Random(1);
    Network.Builder builder = Network.builder(SIZES[0]);
    for (int layer = 1; layer < SIZES.length; layer++) {
      double[][] weights = new double[SIZES[layer]][SIZES[layer - 1]];
      double[] bias = new double[SIZES[layer]];
      for (int j = 0; j < bias.length; j++) {
        bias[j] = 0.1 * random.nextGaussian();
        for (int i = 0; i < weights[j].length; i++) {
          double weight = random.nextGaussian() * Math.sqrt(2.0 / weights[j].length);
          weights[j][i] = rounded ? Float16.round(weight) : weight;
        }
      }
      builder.dense(weights, bias);
      if (layer + 1 < SIZES.length) {
        builder.relu();
      }
    }
    return builder.build();
  }
}
