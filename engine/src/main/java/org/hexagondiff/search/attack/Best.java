package org.hexagondiff.search.attack;

/** The highest-valued point offered since the last clearing. */
final class Best {
  final double[] point;
  double value = Double.NEGATIVE_INFINITY;

  Best(int inputs) {
    point = new double[inputs];
  }

  void clear() {
    value = Double.NEGATIVE_INFINITY;
  }

  boolean isPresent() {
    return value > Double.NEGATIVE_INFINITY;
  }

  /** Copies the point and returns true if it is the best so far. */
  boolean offer(double[] offered, double offeredValue) {
    if (offeredValue > value) {
      value = offeredValue;
      System.arraycopy(offered, 0, point, 0, point.length);
      return true;
    }
    return false;
  }
}
