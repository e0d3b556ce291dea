package org.hexagondiff.bound;

/**
 * What one pass knows of a tensor. Each neuron lies between {@code lower} and {@code upper}, and
 * within {@code slack} of {@code offset} plus the part that rows take back through its layer.
 */
final class Range {
  final double[] lower;
  final double[] upper;
  final double[] offset;
  final double[] slack;

  /** For a dense layer, the inputs that vary; the others are part of the offset. */
  final int[] live;

  /** Where the weights of each live input start. */
  final int[] liveWeights;

  int liveCount;

  /** For a rounding layer, the neurons that round to one value, which is their offset. */
  final boolean[] pinned;

  Range(int size, int denseInputs, boolean rounds) {
    lower = new double[size];
    upper = new double[size];
    offset = new double[size];
    slack = new double[size];
    live = new int[denseInputs];
    liveWeights = new int[denseInputs];
    pinned = new boolean[rounds ? size : 0];
  }

  double magnitude(int neuron) {
    return magnitude(lower[neuron], upper[neuron]);
  }

  static double magnitude(double lower, double upper) {
    return -lower > upper ? -lower : upper;
  }

  boolean isZero(int neuron) {
    return lower[neuron] == 0 && upper[neuron] == 0;
  }
}
