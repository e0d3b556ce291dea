package org.hexagondiff.bound.rows;

import org.hexagondiff.kernel.product.Intervals;

/**
 * What one pass knows of a tensor. Each neuron lies between {@code lower} and {@code upper}, and
 * within {@code slack} of {@code offset} plus the part that rows take back through its layer.
 */
public final class Range {
  public final double[] lower;
  public final double[] upper;
  public final double[] offset;
  public final double[] slack;

  /**
   * Whether each neuron is exactly an earlier one or its negative. A row then pays nothing here:
   * what it paid on reaching these values covers the sums that its coefficients go on to join.
   */
  public boolean copies;

  /** Whether its layer reads a neuron that is surely zero, which rows need not reach. */
  public boolean readsZero;

  /** For a dense layer, the inputs that vary; the others are part of the offset. */
  public final int[] live;

  /** Where the weights of each live input start. */
  public final int[] liveWeights;

  public int liveCount;

  /** What the ranges of those inputs add to each neuron. */
  public final Intervals sums;

  /** The neurons of a rounding or a tangent at which rows end. */
  public final boolean[] pinned;

  public Range(int size) {
    this(size, 0, false);
  }

  public Range(int size, int denseInputs, boolean rounds) {
    lower = new double[size];
    upper = new double[size];
    offset = new double[size];
    slack = new double[size];
    live = new int[denseInputs];
    liveWeights = new int[denseInputs];
    sums = new Intervals(denseInputs > 0 ? size : 0);
    pinned = new boolean[rounds ? size : 0];
  }

  public double magnitude(int neuron) {
    return magnitude(lower[neuron], upper[neuron]);
  }

  public static double magnitude(double lower, double upper) {
    return Math.max(-lower, upper);
  }

  public boolean isZero(int neuron) {
    return upper[neuron] == 0 && lower[neuron] == 0;
  }

  /** The middle of a neuron's range, at which tangents are taken. */
  public double centre(int neuron) {
    return lower[neuron] == upper[neuron] ? lower[neuron] : 0.5 * (lower[neuron] + upper[neuron]);
  }

  /** How far a neuron may be from its centre, but for one rounding. */
  public double radius(int neuron) {
    double centre = centre(neuron);
    return Math.max(upper[neuron] - centre, centre - lower[neuron]);
  }
}
