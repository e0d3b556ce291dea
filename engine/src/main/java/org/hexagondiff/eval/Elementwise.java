package org.hexagondiff.eval;

/** Small steps that several layers take. */
final class Elementwise {
  private Elementwise() {}

  static void add(double[] from, double[] to) {
    for (int j = 0; j < to.length; j++) {
      to[j] += from[j];
    }
  }

  static void addProducts(double[] a, double[] b, double[] to) {
    for (int j = 0; j < to.length; j++) {
      to[j] += a[j] * b[j];
    }
  }

  /** Rounds to float32. */
  static void narrow(double[] values) {
    for (int j = 0; j < values.length; j++) {
      values[j] = (float) values[j];
    }
  }

  static void takeSizes(double[] values, int length) {
    for (int j = 0; j < length; j++) {
      values[j] = Math.abs(values[j]);
    }
  }

  /** 0 for a zero, else 1, with no branch: which neurons are dead cannot be predicted. */
  static int countIfNonZero(double value) {
    return (int) (-(Double.doubleToRawLongBits(value) & Long.MAX_VALUE) >>> 63);
  }
}
