package org.hexagondiff.bound.forward;

import static org.hexagondiff.kernel.simd.MultiplyAdd.FMA;

/**
 * Sums that are each the real sum of a high and a low double. The high parts are added and
 * multiplied without error, so only the low ones round.
 */
final class DoubleDoubles {
  private static final double SPLITTER = 0x1p27 + 1;

  final double[] high;
  final double[] low;

  DoubleDoubles(double[] high) {
    this.high = high;
    low = new double[high.length];
  }

  void set(int at, double highPart, double lowPart) {
    high[at] = highPart;
    low[at] = lowPart;
  }

  /** The nearest double. */
  double get(int at) {
    return high[at] + low[at];
  }

  /** Adds {@code weight * (x + xLow)} to one sum. */
  void add(int at, double weight, double x, double xLow) {
    double before = high[at];
    double product = weight * x;
    double sum = before + product;
    double part = sum - before;
    double lost = (before - (sum - part)) + (product - part);
    high[at] = sum;
    low[at] += lost + (productError(weight, x, product) + weight * xLow);
  }

  /** Adds that to the first sums, with a weight each. */
  void addAll(double[] weights, int count, double x, double xLow) {
    for (int at = 0; at < count; at++) {
      add(at, weights[at], x, xLow);
    }
  }

  /** The same with an operand each. */
  void addAll(double[] weights, int count, DoubleDoubles operands) {
    double[] x = operands.high;
    double[] xLow = operands.low;
    for (int at = 0; at < count; at++) {
      add(at, weights[at], x[at], xLow[at]);
    }
  }

  /** Exact but for underflow. Without the instruction it is Dekker's, which may give NaN. */
  private static double productError(double a, double b, double product) {
    if (FMA) {
      return Math.fma(a, b, -product);
    }
    double aHigh = upperHalf(a);
    double bHigh = upperHalf(b);
    double aLow = a - aHigh;
    double bLow = b - bHigh;
    return aHigh * bHigh - product + aHigh * bLow + aLow * bHigh + aLow * bLow;
  }

  private static double upperHalf(double x) {
    double scaled = SPLITTER * x;
    return scaled - (scaled - x);
  }
}
