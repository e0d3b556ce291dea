package org.hexagondiff.eval;

/** Limits on the rounding of single operations in doubles, which are zero where none happens. */
final class Roundoff {
  private static final int FRACTION_BITS = 52;

  private Roundoff() {}

  /** Exactly how far the rounded {@code a + b} is off, by Knuth's two-sum. */
  static double ofSum(double a, double b) {
    double sum = a + b;
    double part = sum - a;
    return Math.abs((a - (sum - part)) + (b - part));
  }

  /** A limit on how far the rounded {@code a * b} is off: zero if the factors are short enough. */
  static double ofProduct(double a, double b) {
    if (a == 0 || b == 0) {
      return 0;
    }
    int spareA = spareBits(a);
    int spareB = spareBits(b);
    boolean fits =
        spareA + spareB > FRACTION_BITS || spareA == FRACTION_BITS || spareB == FRACTION_BITS;
    double product = a * b;
    return fits && Math.abs(product) > Double.MIN_NORMAL ? 0 : Math.ulp(product);
  }

  private static int spareBits(double x) {
    return Long.numberOfTrailingZeros(Double.doubleToRawLongBits(x) | 1L << FRACTION_BITS);
  }

  /** A product of sizes that never underflows. */
  static double times(double a, double b) {
    double product = a * b;
    return a == 0 || b == 0 ? product : Math.max(product, Double.MIN_NORMAL);
  }

  /** Covers the rounding of an error that was itself summed from so many terms. */
  static double widen(double error, int terms) {
    return times(error, 1 + (terms + 4.0) * 0x1p-51);
  }
}
