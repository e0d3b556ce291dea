package org.hexagondiff.app.report.html;

import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.stream.DoubleStream;

/** Places differences on an axis: linear, or logarithmic when they span many factors of 10. */
record Scale(double low, double high, boolean isLogarithmic) {
  private static final double LINEAR_RANGE = 50;

  /** A difference at the level of rounding should not squeeze all others into a corner. */
  private static final double LOGARITHMIC_RANGE = 1e8;

  private static final int STEPS = 5;

  /** Returns a scale for bars, whose lengths are compared. */
  static Scale fromZero(DoubleStream values) {
    Scale tight = around(values.filter(value -> value > 0));
    return tight.isLogarithmic ? tight : linear(0, tight.high);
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
      double low = Math.max(0.9 * least, high / LOGARITHMIC_RANGE);
      return new Scale(
          Math.pow(10, Math.floor(Math.log10(low))),
          Math.pow(10, Math.ceil(Math.log10(high))),
          true);
    }
    double margin = Math.max((high - least) / 8, high / 50);
    return linear(Math.max(0, least - margin), high);
  }

  /** Returns the scale between the nearest round numbers outside these. */
  static Scale linear(double low, double high) {
    double step = step(high - low);
    return new Scale(step * Math.floor(low / step), step * Math.ceil(high / step), false);
  }

  /** The least of 1, 2 or 5 times a power of ten that covers a length in a few steps. */
  private static double step(double length) {
    double least = length / STEPS;
    double unit = Math.pow(10, Math.floor(Math.log10(least)));
    return unit * (least <= unit ? 1 : least <= 2 * unit ? 2 : least <= 5 * unit ? 5 : 10);
  }

  /** Returns a position from 0 to 1. */
  double position(double value) {
    double position =
        isLogarithmic ? Math.log(value / low) / Math.log(high / low) : (value - low) / (high - low);
    return position > 0 ? Math.min(position, 1) : 0;
  }

  /** Returns a few round numbers on it. */
  List<Double> ticks() {
    double from = isLogarithmic ? Math.log10(low) : low;
    double to = isLogarithmic ? Math.log10(high) : high;
    double step = isLogarithmic ? Math.ceil((to - from) / STEPS - 1e-6) : step(0.999 * (to - from));
    List<Double> ticks = new ArrayList<>();
    for (double k = Math.ceil(from / step - 1e-6); k <= to / step + 1e-6; k++) {
      ticks.add(isLogarithmic ? Math.pow(10, k * step) : k * step);
    }
    return ticks;
  }
}
