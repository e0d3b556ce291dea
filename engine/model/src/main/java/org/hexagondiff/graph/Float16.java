package org.hexagondiff.graph;

/** IEEE 754 half precision. */
public final class Float16 {
  /** The least magnitude that rounds to infinity. */
  public static final double OVERFLOW = 65520;

  private static final int MIN_EXPONENT = -14;
  private static final int FRACTION_BITS = 10;

  private Float16() {}

  /** The nearest float16, ties going to even, in one rounding. */
  public static double round(double x) {
    if (Math.abs(x) >= OVERFLOW) {
      return x * Double.POSITIVE_INFINITY;
    }
    double spacing = spacing(x);
    return Math.rint(x / spacing) * spacing;
  }

  /** The distance between the float16 values around a finite {@code x}. */
  public static double spacing(double x) {
    long exponent = (long) Math.max(Math.getExponent(x), MIN_EXPONENT) - FRACTION_BITS;
    return Double.longBitsToDouble((exponent + Double.MAX_EXPONENT) << 52);
  }
}
