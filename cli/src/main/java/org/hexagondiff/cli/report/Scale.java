package org.hexagondiff.cli.report;

import java.util.DoubleSummaryStatistics;
import java.util.stream.DoubleStream;

/**
 * Places differences on an axis: linear from 0, or logarithmic when they span many factors of 10.
 */
record Scale(double low, double high) {
  private static final double LINEAR_RANGE = 50;

  /** A difference at the level of rounding should not squeeze all others into a corner. */
  private static final double LOGARITHMIC_RANGE = 1e8;

  static Scale of(DoubleStream values) {
    DoubleSummaryStatistics range =
        values
            .filter(value -> value >= Double.MIN_NORMAL && Double.isFinite(value))
            .summaryStatistics();
    if (range.getCount() == 0) {
      return new Scale(0, 1);
    }
    double high = range.getMax();
    return high <= LINEAR_RANGE * range.getMin()
        ? new Scale(0, high)
        : new Scale(Math.max(range.getMin() / 2, high / LOGARITHMIC_RANGE), high);
  }

  boolean isLogarithmic() {
    return low > 0;
  }

  /** Returns a position from 0 to 1. */
  double position(double value) {
    double position = isLogarithmic() ? Math.log(value / low) / Math.log(high / low) : value / high;
    return position > 0 ? Math.min(position, 1) : 0;
  }

  double valueAt(double position) {
    return isLogarithmic() ? low * Math.pow(high / low, position) : high * position;
  }
}
