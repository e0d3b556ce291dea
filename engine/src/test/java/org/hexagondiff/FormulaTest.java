package org.hexagondiff;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Seeded and/or formulas over the input and both outputs, against a grid of inputs. */
class FormulaTest {
  private static final String[] VARIABLES = {"X[0]", "X[1]", "Y[0]", "Y[1]", "Z[0]", "Z[1]"};
  private static final String HEADER =
      """
      (vnnlib-version <2.0>)
      (declare-network f (declare-input X real [2]) (declare-output Y real [2]))
      (declare-network g (declare-input W real [2]) (declare-output Z real [2]))
      (assert (and (>= X[0] -1.0) (<= X[0] 1.0) (>= X[1] -1.0) (<= X[1] 1.0)))
      (assert (and (== X[0] W[0]) (== X[1] W[1])))
      """;

  private record Formula(String text, Predicate<double[]> holds) {}

  @Test
  void verdictsAgreeWithTheFormula(@TempDir Path folder) throws IOException {
    List<Verdict> verdicts = new ArrayList<>();
    for (long seed = 0; seed < Integer.getInteger("pairs", 200); seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      Network first = network(random);
      Network second = network(random);
      Formula formula = formula(random, 3);
      Specification query =
          Specification.read(
              Files.writeString(
                  folder.resolve("q.vnnlib"), HEADER + "(assert " + formula.text + ")"));
      NetworkPair pair = NetworkPair.prepare(first, second);
      Options options = Options.defaults().withMaxSubproblems(300);
      Result result = pair.verify(query, options);
      assertNotEquals(Verdict.UNKNOWN, result.verdict(), "seed " + seed + ": " + result);
      verdicts.add(result.verdict());
      if (result.verdict() == Verdict.DIFFERENT) {
        double[] input = result.counterexample().orElseThrow().input();
        assertTrue(formula.holds.test(values(first, second, input)), "seed " + seed);
        assertEquals(
            Verdict.UNKNOWN, pair.verify(query, options.withAttack(false)).verdict(), formula.text);
      }
      for (int k = 0; result.verdict() == Verdict.EQUIVALENT && k < 33 * 33; k++) {
        double[] input = {Math.floorDiv(k, 33) / 16.0 - 1, k % 33 / 16.0 - 1};
        assertFalse(formula.holds.test(values(first, second, input)), "seed " + seed);
      }
    }
    assertTrue(verdicts.stream().filter(Verdict.EQUIVALENT::equals).count() > 10, "" + verdicts);
    assertTrue(verdicts.stream().filter(Verdict.DIFFERENT::equals).count() > 10, "" + verdicts);
  }

  private static double[] values(Network first, Network second, double[] x) {
    double[] y = first.evaluate(x);
    double[] z = second.evaluate(x);
    return new double[] {x[0], x[1], y[0], y[1], z[0], z[1]};
  }

  private static Formula formula(SplittableRandom random, int depth) {
    if (depth == 0) {
      int a = random.nextInt(VARIABLES.length);
      int b = random.nextInt(2, VARIABLES.length);
      double constant = (random.nextInt(-64, 64) + 0.5) / 64;
      return new Formula(
          "(>= " + VARIABLES[a] + " (+ " + VARIABLES[b] + " " + constant + "))",
          values -> values[a] >= values[b] + constant);
    }
    Formula left = formula(random, depth - 1);
    Formula right = formula(random, depth - 1);
    return random.nextInt(3) == 0
        ? new Formula("(or " + left.text + " " + right.text + ")", left.holds.or(right.holds))
        : new Formula("(and " + left.text + " " + right.text + ")", left.holds.and(right.holds));
  }

  private static Network network(SplittableRandom random) {
    return Network.builder(2)
        .dense(matrix(random, 5, 2), matrix(random, 1, 5)[0])
        .relu()
        .dense(matrix(random, 2, 5), new double[2])
        .build();
  }

  private static double[][] matrix(SplittableRandom random, int rows, int columns) {
    double[][] matrix = new double[rows][];
    for (int row = 0; row < rows; row++) {
      matrix[row] = random.doubles(columns, -1, 1).toArray();
    }
    return matrix;
  }
}
