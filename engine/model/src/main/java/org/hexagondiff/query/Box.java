package org.hexagondiff.query;

import java.util.Arrays;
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

  public double[] centre() {
    double[] centre = new double[size()];
    Arrays.setAll(centre, i -> 0.5 * lower[i] + 0.5 * upper[i]);
    return centre;
  }

  /** A box within the inner limits, with this share of each width. Inputs without any are kept. */
  public Box aroundCentre(double share) {
    Box near = new Box(lower.clone(), upper.clone(), innerLower.clone(), innerUpper.clone());
    for (int i = 0; i < lower.length; i++) {
      if (innerLower[i] < innerUpper[i]) {
        double centre = 0.5 * innerLower[i] + 0.5 * innerUpper[i];
        double radius = share * (0.5 * innerUpper[i] - 0.5 * innerLower[i]);
        // A float32 to either side keeps some in the interval, wherever this box holds one.
        radius = Math.max(radius, Math.ulp((float) centre));
        near.lower[i] = Math.max(innerLower[i], centre - radius);
        near.upper[i] = Math.min(innerUpper[i], centre + radius);
        near.innerLower[i] = near.lower[i];
        near.innerUpper[i] = near.upper[i];
      }
    }
    return near;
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
