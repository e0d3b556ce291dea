package org.hexagondiff.bound.rows;

/**
 * A half-space of the input, {@code constant + slopes . input >= 0}, that holds every violation of
 * the subproblem for which it was made. Immutable.
 */
public final class Clip {
  final double[] slopes;
  final double constant;

  Clip(double[] slopes, double constant) {
    this.slopes = slopes;
    this.constant = constant;
  }

  /** Whether an input lies in it, but for rounding. */
  public boolean contains(double[] input) {
    double sum = constant;
    for (int i = 0; i < slopes.length; i++) {
      sum += slopes[i] * input[i];
    }
    return sum >= 0;
  }

  /** Roughly the memory that it holds. */
  public long bytes() {
    return (long) Double.BYTES * slopes.length;
  }
}
