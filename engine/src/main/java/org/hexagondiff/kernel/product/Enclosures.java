package org.hexagondiff.kernel.product;

/** Every pass needs this kernel, and many need no other on doubles, so it is compiled by itself. */
public interface Enclosures {
  /**
   * Interval arithmetic through a matrix. Each of {@code in}'s first {@code count} intervals is
   * multiplied by the {@code size} weights from {@code starts[k]} on, and the sums fill {@code
   * out}.
   */
  void enclose(double[] weights, int[] starts, Intervals in, int count, Intervals out, int size);
}
