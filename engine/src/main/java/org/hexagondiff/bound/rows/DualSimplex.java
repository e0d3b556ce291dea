package org.hexagondiff.bound.rows;

import java.util.Arrays;

/**
 * Maximises {@code c . u} over the cube {@code |u| <= 1} and a few half-spaces {@code g . u + h >=
 * 0}. It only proposes multipliers, so it may use tolerances: any that are not negative are sound.
 */
final class DualSimplex {
  private static final double VIOLATED = 1e-11;
  private static final double PIVOT = 1e-10;

  /** How far along the ray the multipliers go when the half-spaces exclude each other. */
  private static final double RAY = 1e9;

  private static final int FACE = -1;

  /** The vertex reached, and each half-space's multiplier there. */
  final double[] vertex;

  final double[] multipliers;

  /** Per constraint that meets at the vertex: its half-space, its price, and the edge off it. */
  private final int[] active;

  private final double[] prices;
  private final double[] edges;
  private final double[] pivots;
  private final double[] normal;
  private int size;
  private int entering;

  DualSimplex(int mostInputs, int mostHalfSpaces) {
    vertex = new double[mostInputs];
    multipliers = new double[mostHalfSpaces];
    active = new int[mostInputs];
    prices = new double[mostInputs];
    edges = new double[mostInputs * mostInputs];
    pivots = new double[mostInputs];
    normal = new double[mostInputs];
  }

  /**
   * Returns whether any half-space matters. The rows of {@code g} have {@code size} entries, and
   * {@code norms} holds the sum of their magnitudes.
   */
  boolean solve(double[] c, int size, double[] g, double[] h, double[] norms, int count) {
    this.size = size;
    double scale = 0;
    for (int i = 0; i < size; i++) {
      vertex[i] = c[i] > 0 ? 1 : -1;
      prices[i] = Math.abs(c[i]);
      active[i] = FACE;
      scale += prices[i];
    }
    double violation = mostViolated(g, h, norms, count);
    if (violation == 0) {
      return false;
    }
    Arrays.fill(multipliers, 0, count, 0);
    Arrays.fill(edges, 0, size * size, 0);
    for (int i = 0; i < size; i++) {
      edges[i * size + i] = vertex[i];
    }
    for (int step = 0; violation > 0 && step < 4 * (size + count); step++) {
      int leaving = ratioTest();
      if (leaving < 0) {
        followRay(RAY * (scale + Rounding.UNDERFLOW), norms);
        break;
      }
      pivot(leaving, violation);
      violation = mostViolated(g, h, norms, count);
    }
    for (int p = 0; p < size; p++) {
      if (active[p] != FACE && prices[p] > 0) {
        multipliers[active[p]] += prices[p] / norms[active[p]];
      }
    }
    return true;
  }

  /** Sets {@link #entering} and its outward {@link #normal}; returns 0 at a feasible vertex. */
  private double mostViolated(double[] g, double[] h, double[] norms, int count) {
    double most = VIOLATED;
    int face = -1;
    entering = FACE;
    for (int i = 0; i < size; i++) {
      if (Math.abs(vertex[i]) - 1 > most) {
        most = Math.abs(vertex[i]) - 1;
        face = i;
      }
    }
    for (int k = 0; k < count; k++) {
      double value = h[k];
      for (int i = 0; i < size; i++) {
        value += g[k * size + i] * vertex[i];
      }
      if (-value > most * norms[k]) {
        most = -value / norms[k];
        entering = k;
      }
    }
    if (entering != FACE) {
      double factor = -1 / norms[entering];
      for (int i = 0; i < size; i++) {
        normal[i] = factor * g[entering * size + i];
      }
    } else if (face >= 0) {
      Arrays.fill(normal, 0, size, 0);
      normal[face] = Math.signum(vertex[face]);
    } else {
      return 0;
    }
    return most;
  }

  private int ratioTest() {
    int leaving = -1;
    for (int p = 0; p < size; p++) {
      double pivot = 0;
      for (int i = 0; i < size; i++) {
        pivot += normal[i] * edges[p * size + i];
      }
      pivots[p] = pivot;
      if (pivot > PIVOT && (leaving < 0 || prices[p] * pivots[leaving] < prices[leaving] * pivot)) {
        leaving = p;
      }
    }
    return leaving;
  }

  private void followRay(double length, double[] norms) {
    for (int p = 0; p < size; p++) {
      prices[p] -= length * pivots[p];
    }
    if (entering != FACE) {
      multipliers[entering] = length / norms[entering];
    }
  }

  private void pivot(int leaving, double violation) {
    double inverse = 1 / pivots[leaving];
    double price = prices[leaving] * inverse;
    int along = leaving * size;
    for (int i = 0; i < size; i++) {
      edges[along + i] *= inverse;
      vertex[i] -= violation * edges[along + i];
    }
    for (int p = 0; p < size; p++) {
      if (p != leaving && pivots[p] != 0) {
        prices[p] = Math.max(0, prices[p] - price * pivots[p]);
        for (int i = 0; i < size; i++) {
          edges[p * size + i] -= pivots[p] * edges[along + i];
        }
      }
    }
    prices[leaving] = price;
    active[leaving] = entering;
  }
}
