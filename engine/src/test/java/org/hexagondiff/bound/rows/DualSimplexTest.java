package org.hexagondiff.bound.rows;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Duality checks the simplex: a feasible vertex whose value meets the multipliers' bound is best.
 */
class DualSimplexTest {
  private static double dualBound(double[] c, DualSimplex simplex) {
    double bound = 0;
    double[] slopes = c.clone();
    for (int k = 0; k < simplex.count; k++) {
      assertTrue(simplex.multipliers[k] >= 0);
      bound += simplex.multipliers[k] * simplex.offsets[k];
      for (int i = 0; i < c.length; i++) {
        slopes[i] += simplex.multipliers[k] * simplex.normals[k][i];
      }
    }
    return bound + norm(slopes);
  }

  private static double norm(double[] slopes) {
    return Arrays.stream(slopes).map(Math::abs).sum();
  }

  private static double dot(double[] a, double[] b, int size) {
    double sum = 0;
    for (int i = 0; i < size; i++) {
      sum += a[i] * b[i];
    }
    return sum;
  }

  /** Whole coefficients make parallel half-spaces, ties and degenerate vertices. */
  private static double[] draw(SplittableRandom random, int size, boolean whole) {
    return random.doubles(size, -1.5, 1.5).map(x -> whole ? Math.rint(x) : x).toArray();
  }

  @ParameterizedTest
  @CsvSource({"8, 12, 500", "300, 40, 40"})
  void findsTheOptimumOfFeasibleProblems(int mostInputs, int mostHalfSpaces, int trials) {
    SplittableRandom random = new SplittableRandom(1);
    DualSimplex simplex = new DualSimplex(mostInputs, mostHalfSpaces);
    int constrained = 0;
    for (int trial = 0; trial < trials; trial++) {
      int size = random.nextInt(1, mostInputs + 1);
      boolean whole = random.nextBoolean();
      addHalfSpaces(simplex, random, size, random.nextInt(1, mostHalfSpaces + 1), whole);
      for (int objective = 0; objective < 4; objective++) {
        double[] c = draw(random, size, whole);
        assertTrue(
            simplex.solve(c, norm(c), objective % 2 == 1, Integer.MAX_VALUE), "trial " + trial);
        for (int k = 0; k < simplex.count; k++) {
          double room = dot(simplex.normals[k], simplex.vertex, size) + simplex.offsets[k];
          assertTrue(room > -1e-9 * simplex.norms[k], "trial " + trial + ": " + room);
        }
        assertTrue(Arrays.stream(simplex.vertex, 0, size).allMatch(u -> Math.abs(u) < 1 + 1e-9));
        double best = dot(c, simplex.vertex, size);
        assertEquals(best, dualBound(c, simplex), 1e-6);
        constrained += best < norm(c) - 1e-6 ? 1 : 0;
      }
    }
    assertTrue(constrained > 2 * trials);
  }

  /** Some all but face the one before them, as a neuron and its partner do. */
  private static void addHalfSpaces(
      DualSimplex simplex, SplittableRandom random, int size, int count, boolean whole) {
    double[] inside = random.doubles(size, -1, 1).toArray();
    simplex.clear(size);
    double[] normal = new double[size];
    for (int k = 0; k < count; k++) {
      boolean sliver = k > 0 && !whole && random.nextInt(4) == 0;
      normal =
          sliver
              ? Arrays.stream(normal).map(x -> 1e-4 * random.nextGaussian() - x).toArray()
              : draw(random, size, whole);
      double offset = (whole ? 0.25 : 1e-4 * random.nextDouble()) - dot(normal, inside, size);
      if (offset < norm(normal)) {
        simplex.add(normal, offset, norm(normal));
      }
    }
  }

  @Test
  void halfSpacesThatExcludeEachOtherGiveAHugelyNegativeBound() {
    DualSimplex simplex = new DualSimplex(2, 2);
    simplex.clear(2);
    simplex.add(new double[] {1, 1}, -0.5, 2);
    simplex.add(new double[] {-1, -1}, 0.25, 2);
    double[] c = {1, 2};
    assertFalse(simplex.solve(c, 3, false, Integer.MAX_VALUE));
    assertTrue(dualBound(c, simplex) < -1e6);
  }
}
