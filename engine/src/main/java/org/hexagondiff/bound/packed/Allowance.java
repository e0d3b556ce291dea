package org.hexagondiff.bound.packed;

/** Limits on the rounding error of rows in float32. */
final class Allowance {
  static final double UNIT = 0x1p-24;

  /**
   * Above the relative error of the hexagon step, in which no term is rounded more than 10 times.
   */
  static final double STEP = 16 * UNIT;

  /** No sum has more than twice so many terms, so none is off by more than 2^-8 of their sizes. */
  static final int MOST_TERMS = 1 << 14;

  /** No deviation is larger, so that all underflows together cost less than {@link #UNDERFLOW}. */
  static final double LARGEST = 0x1p40;

  /** Paid once by each row, and for each unit of coefficient, for the weights that underflow. */
  static final double UNDERFLOW = 0x1p-64;

  private Allowance() {}

  /** Above the relative error of a sum of so many products, whose factors are rounded too. */
  static double sum(int terms) {
    return (1 + 0x1p-6) * (terms + 8) * UNIT;
  }
}
