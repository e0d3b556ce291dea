package org.hexagondiff.app.report.html;

import java.util.DoubleSummaryStatistics;
import java.util.stream.DoubleStream;

/** Places differences on an axis: linear, or logarithmic when they span many factors of 10. */
record Scale(double low, double high, boolean isLogarithmic) {
  private static final double LINEAR_RANGE = 50;

  /** A difference at the level of rounding should not squeeze all others into a corner. */
  private static final double LOGARITHMIC_RANGE = 1e8;

  /** Returns a scale for bars, whose lengths are compared. */
  static Scale fromZero(DoubleStream values) {
    Scale tight = around(values.filter(value -> value > 0));
    return tight.isLogarithmic ? tight : new Scale(0, tight.high, false);
  }

  /** Returns a scale for curves, which starts a little below the least value. */
  static Scale around(DoubleStream values) {
    DoubleSummaryStatistics range = values.filter(Double::isFinite).summaryStatistics();
    double least = range.getMin();
    double high = range.getMax();
    if (high < Double.MIN_NORMAL) {
      return new Scale(0, 1, false);
    }
    if (least > 0 && high > LINEAR_RANGE * least) {
      return new Scale(Math.max(least / 2, high / LOGARITHMIC_RANGE), high, true);
    }
    double margin = Math.max((high - least) / 8, high / 50);
    return new Scale(Math.max(0, least - margin), high, false);
  }

  /** Returns a position from 0 to 1. */
  double position(double value) {
    double position =
        isLogarithmic ? Math.log(value / low) / Math.log(high / low) : (value - low) / (high - low);
    return position > 0 ? Math.min(position, 1) : 0;
  }

  double valueAt(double position) {
    return isLogarithmic ? low * Math.pow(high / low, position) : low + (high - low) * position;
  }
}
