package org.hexagondiff;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/**
 * With two inputs and one hidden layer, the largest difference lies where two kinks or sides of the
 * box cross. Cuts along the kinks must reach it, and never pass it.
 */
class FewInputsTest {
  private static final int HIDDEN = 6;
  private static final Region BOX = Region.box(new double[] {-1, -1}, new double[] {1, 1});

  @Test
  void theProverMeetsTheExactMaximum() {
    Options prover = Options.defaults().withAttack(false).withMaxSubproblems(2000);
    for (long seed = 0; seed < 40; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      List<double[]> lines = new ArrayList<>();
      for (int side = -1; side <= 1; side += 2) {
        lines.add(new double[] {1, 0, side});
        lines.add(new double[] {0, 1, side});
      }
      Network first = network(seed, random, 0, lines);
      Network second = network(seed, random, seed % 2 == 0 ? 0.02 : 1, lines);
      double most = largestDifference(first, second, lines);
      NetworkPair pair = NetworkPair.prepare(first, second);
      Result above = pair.verify(BOX, Property.epsilon(most * (1 + 1e-6)), prover);
      assertEquals(Verdict.EQUIVALENT, above.verdict(), "seed " + seed + ": " + above);
      Result below = pair.verify(BOX, Property.epsilon(most * (1 - 1e-9)), prover);
      assertEquals(Verdict.UNKNOWN, below.verdict(), "seed " + seed);
      assertTrue(below.bound().orElseThrow() >= most * (1 - 1e-11), "seed " + seed);
    }
  }

  private static Network network(
      long seed, SplittableRandom noise, double scale, List<double[]> kinks) {
    SplittableRandom random = new SplittableRandom(~seed);
    double[][] weights = new double[HIDDEN][];
    double[] bias = new double[HIDDEN];
    double[] last = new double[HIDDEN];
    for (int j = 0; j < HIDDEN; j++) {
      double[] n = random.doubles(4, -1, 1).map(w -> w + scale * noise.nextGaussian()).toArray();
      weights[j] = new double[] {n[0], n[1]};
      bias[j] = n[2];
      last[j] = n[3];
      kinks.add(n);
    }
    return Network.builder(2)
        .dense(weights, bias)
        .relu()
        .dense(new double[][] {last}, new double[1])
        .build();
  }

  private static double largestDifference(Network first, Network second, List<double[]> lines) {
    double most = 0;
    for (double[] p : lines) {
      for (double[] q : lines) {
        double determinant = p[0] * q[1] - p[1] * q[0];
        if (determinant != 0) {
          double[] point = {
            clamp((p[1] * q[2] - p[2] * q[1]) / determinant),
            clamp((p[2] * q[0] - p[0] * q[2]) / determinant)
          };
          most = Math.max(most, Math.abs(first.evaluate(point)[0] - second.evaluate(point)[0]));
        }
      }
    }
    return most;
  }

  private static double clamp(double value) {
    return Math.max(-1, Math.min(1, value));
  }
}
