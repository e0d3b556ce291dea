package org.hexagondiff.bound.rows;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/**
 * Duality checks the simplex: a feasible vertex whose value meets the multipliers' bound is best.
 */
class DualSimplexTest {
  private static double dualBound(double[] c, double[] g, double[] h, double[] multipliers) {
    double bound = 0;
    double[] slopes = c.clone();
    for (int k = 0; k < h.length; k++) {
      assertTrue(multipliers[k] >= 0);
      bound += multipliers[k] * h[k];
      for (int i = 0; i < c.length; i++) {
        slopes[i] += multipliers[k] * g[k * c.length + i];
      }
    }
    return bound + Arrays.stream(slopes).map(Math::abs).sum();
  }

  private static double dot(double[] rows, int row, double[] point, int size) {
    double sum = 0;
    for (int i = 0; i < size; i++) {
      sum += rows[row * size + i] * point[i];
    }
    return sum;
  }

  @Test
  void findsTheOptimumOfFeasibleProblems() {
    SplittableRandom random = new SplittableRandom(1);
    DualSimplex simplex = new DualSimplex(8, 12);
    int constrained = 0;
    for (int trial = 0; trial < 500; trial++) {
      int size = random.nextInt(1, 9);
      double[] c = random.doubles(size, -1, 1).toArray();
      double[] inside = random.doubles(size, -1, 1).toArray();
      double[] h = new double[random.nextInt(1, 13)];
      double[] norms = new double[h.length];
      // Whole coefficients make parallel half-spaces and degenerate vertices.
      boolean whole = random.nextBoolean();
      double[] g =
          random
              .doubles((long) size * h.length, -2, 2)
              .map(x -> whole ? Math.signum(x) : x)
              .toArray();
      for (int k = 0; k < h.length; k++) {
        h[k] = (whole ? 0.25 : random.nextDouble()) - dot(g, k, inside, size);
        norms[k] = Arrays.stream(g, k * size, (k + 1) * size).map(Math::abs).sum();
      }
      boolean matters = simplex.solve(c, size, g, h, norms, h.length);
      constrained += matters ? 1 : 0;
      for (int k = 0; k < h.length; k++) {
        assertTrue(dot(g, k, simplex.vertex, size) + h[k] > -1e-9);
      }
      assertTrue(Arrays.stream(simplex.vertex, 0, size).allMatch(u -> Math.abs(u) < 1 + 1e-9));
      double[] multipliers = matters ? simplex.multipliers : new double[h.length];
      assertEquals(dot(c, 0, simplex.vertex, size), dualBound(c, g, h, multipliers), 1e-9);
    }
    assertTrue(constrained > 300);
  }

  @Test
  void halfSpacesThatExcludeEachOtherGiveAHugelyNegativeBound() {
    DualSimplex simplex = new DualSimplex(2, 2);
    double[] c = {1, 2};
    double[] g = {1, 1, -1, -1};
    double[] h = {-0.5, 0.25};
    assertTrue(simplex.solve(c, 2, g, h, new double[] {2, 2}, 2));
    assertTrue(dualBound(c, g, h, simplex.multipliers) < -1e6);
  }
}
