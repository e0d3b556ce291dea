package org.hexagondiff.query;

import java.util.SplittableRandom;

/**
 * A finite, non-empty box whose real limits need not be doubles. A proof covers the outer limits,
 * and a counterexample stays within the inner ones. Where an interval holds no double at all, its
 * inner limits cross. Nobody writes to the arrays once the box is built.
 */
@SuppressWarnings("ArrayRecordComponent")
public record Box(double[] lower, double[] upper, double[] innerLower, double[] innerUpper) {
  /** A box whose limits are exactly these doubles. */
  public Box(double[] lower, double[] upper) {
    this(lower, upper, lower, upper);
  }

  public int size() {
    return lower.length;
  }

  /** Whether it is one point, as far as doubles can tell. */
  public boolean isPoint() {
    for (int i = 0; i < lower.length; i++) {
      if (upper[i] > Math.nextUp(Math.nextUp(lower[i]))) {
        return false;
      }
    }
    return true;
  }

  /** A point that is drawn uniformly. */
  public double[] draw(SplittableRandom random) {
    double[] point = new double[size()];
    for (int i = 0; i < point.length; i++) {
      double share = random.nextDouble();
      point[i] = Math.max(lower[i], Math.min(upper[i], (1 - share) * lower[i] + share * upper[i]));
    }
    return point;
  }
}
