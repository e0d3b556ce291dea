package org.hexagondiff;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import org.hexagondiff.search.Tracker;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Networks that see their inputs through two sums map the box to a polygon. Their largest
 * difference lies where two kinks or sides of it cross. Cuts along the kinks must reach it, and
 * never pass it.
 */
class ExactMaximumTest {
  private static final int HIDDEN = 4;
  private static final Options PROVER =
      Options.defaults().withAttack(false).withMaxSubproblems(100);

  @ParameterizedTest
  @CsvSource({"2, 10", "40, 6", "100, 2"})
  void theSearchMeetsTheExactMaximum(int inputs, int pairs) {
    double[] ones = new double[inputs];
    Arrays.fill(ones, 1);
    Region box = Region.box(Arrays.stream(ones).map(one -> -one).toArray(), ones);
    for (long seed = 0; seed < pairs; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      double[][] sums = new double[2][];
      Arrays.setAll(sums, k -> random.doubles(inputs, -2.0 / inputs, 2.0 / inputs).toArray());
      Flat first = Flat.of(seed, random, 0);
      Flat second = Flat.of(seed, random, seed % 2 == 0 ? 0.02 : 1);
      double most = largestDifference(first, second, sums);
      NetworkPair pair = NetworkPair.prepare(first.behind(sums), second.behind(sums));

      Result above = pair.verify(box, Property.epsilon(most * (1 + 1e-6)), PROVER);
      assertEquals(Verdict.EQUIVALENT, above.verdict(), "seed " + seed + ": " + above);
      Result below = pair.verify(box, Property.epsilon(most * (1 - 1e-9)), PROVER);
      assertEquals(Optional.of(Reason.PRECISION), below.reason(), "seed " + seed);
      assertTrue(below.bound().orElseThrow() >= most * (1 - 1e-11), "seed " + seed);

      Property violated = Property.epsilon(most * (1 - 1e-4));
      Result refuted = pair.verify(box, violated, PROVER.withAttack(true));
      assertEquals(Verdict.DIFFERENT, refuted.verdict(), "seed " + seed + ": " + refuted);
      Tracker tracker = new Tracker(refuted.counterexample().orElseThrow().input());
      assertEquals(Verdict.UNKNOWN, pair.verify(box, violated, PROVER.observed(tracker)).verdict());
    }
  }

  private static double largestDifference(Flat first, Flat second, double[][] sums) {
    List<double[]> sides = sides(sums);
    List<double[]> lines = new ArrayList<>(sides);
    first.addKinks(lines);
    second.addKinks(lines);
    double most = 0;
    for (double[] a : lines) {
      for (double[] b : lines) {
        double determinant = a[0] * b[1] - a[1] * b[0];
        double p = (a[1] * b[2] - a[2] * b[1]) / determinant;
        double q = (a[2] * b[0] - a[0] * b[2]) / determinant;
        if (Double.isFinite(p + q) && sides.stream().allMatch(side -> at(side, p, q) > -1e-13)) {
          most = Math.max(most, Math.abs(first.value(p, q) - second.value(p, q)));
        }
      }
    }
    return most;
  }

  /** Each input gives the polygon two sides, which are not negative within it. */
  private static List<double[]> sides(double[][] sums) {
    List<double[]> sides = new ArrayList<>();
    for (int input = 0; input < sums[0].length; input++) {
      double length = Math.hypot(sums[0][input], sums[1][input]);
      double onP = sums[1][input] / length;
      double onQ = -sums[0][input] / length;
      double reach = 0;
      for (int i = 0; i < sums[0].length; i++) {
        reach += Math.abs(onP * sums[0][i] + onQ * sums[1][i]);
      }
      sides.add(new double[] {onP, onQ, reach});
      sides.add(new double[] {-onP, -onQ, reach});
    }
    return sides;
  }

  private static double at(double[] line, double p, double q) {
    return line[0] * p + line[1] * q + line[2];
  }

  /** Two hidden layers on the plane. Each row of weights ends in its bias. */
  @SuppressWarnings("ArrayRecordComponent")
  private record Flat(double[][] early, double[][] late, double[] last) {
    static Flat of(long seed, SplittableRandom noise, double scale) {
      SplittableRandom random = new SplittableRandom(~seed);
      double[][] rows = new double[2 * HIDDEN + 1][];
      for (int j = 0; j < rows.length; j++) {
        rows[j] =
            random
                .doubles(j < HIDDEN ? 3 : HIDDEN + 1, -1, 1)
                .map(weight -> weight + scale * noise.nextGaussian())
                .toArray();
      }
      return new Flat(
          Arrays.copyOf(rows, HIDDEN),
          Arrays.copyOfRange(rows, HIDDEN, 2 * HIDDEN),
          rows[2 * HIDDEN]);
    }

    double value(double p, double q) {
      double value = last[HIDDEN];
      for (int k = 0; k < HIDDEN; k++) {
        double sum = late[k][HIDDEN];
        for (int j = 0; j < HIDDEN; j++) {
          sum += late[k][j] * Math.max(0, at(early[j], p, q));
        }
        value += last[k] * Math.max(0, sum);
      }
      return value;
    }

    /** The early kinks, and the late ones under every choice of the early neurons that are on. */
    void addKinks(List<double[]> lines) {
      lines.addAll(List.of(early));
      for (int on = 1; on < 1 << HIDDEN; on++) {
        for (double[] row : late) {
          double[] line = {0, 0, row[HIDDEN]};
          for (int j = 0; j < HIDDEN; j++) {
            for (int axis = 0; axis < 3; axis++) {
              line[axis] += (on >> j & 1) * row[j] * early[j][axis];
            }
          }
          lines.add(line);
        }
      }
    }

    Network behind(double[][] sums) {
      double[][] wide = new double[HIDDEN][sums[0].length];
      for (int j = 0; j < HIDDEN; j++) {
        double[] row = early[j];
        Arrays.setAll(wide[j], i -> row[0] * sums[0][i] + row[1] * sums[1][i]);
      }
      return Network.builder(sums[0].length)
          .dense(wide, biases(early))
          .relu()
          .dense(weights(late), biases(late))
          .relu()
          .dense(weights(last), biases(last))
          .build();
    }

    private static double[][] weights(double[]... rows) {
      return Arrays.stream(rows).map(row -> Arrays.copyOf(row, HIDDEN)).toArray(double[][]::new);
    }

    private static double[] biases(double[]... rows) {
      return Arrays.stream(rows).mapToDouble(row -> row[row.length - 1]).toArray();
    }
  }
}
