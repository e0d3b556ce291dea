package org.hexagondiff.lowering.litert;

/**
 * The fixed-point arithmetic of TFLite's kernels, in words of 16 or 32 bits. A number has a sign,
 * some integer bits and a fraction; one with no integer bits is called a fraction.
 */
record FixedPoint(int bits) {
  static final FixedPoint SHORT = new FixedPoint(Short.SIZE);
  static final FixedPoint INT = new FixedPoint(Integer.SIZE);

  /** The nearest integer, with ties away from zero. */
  static long nearest(double x) {
    return x < 0 ? -Math.round(-x) : Math.round(x);
  }

  /** Divides by a power of two, with ties away from zero. */
  static long shiftedAway(long x, int shift) {
    return x < 0 ? -shiftedUp(-x, shift) : shiftedUp(x, shift);
  }

  /** Divides by a power of two, with ties upward. */
  static long shiftedUp(long x, int shift) {
    return (x + (1L << shift >> 1)) >> shift;
  }

  /** The largest word, which serves as the fraction 1. */
  long greatest() {
    return (1L << (bits - 1)) - 1;
  }

  long saturated(long x) {
    return Math.max(-greatest() - 1, Math.min(greatest(), x));
  }

  /** The product, whose integer bits are those of both factors. */
  long times(long a, long b) {
    return saturated(shiftedUp(a * b, bits - 1));
  }

  /** A word of 16 bits is rounded from one of 32. */
  private long constant(double fraction) {
    return shiftedAway(nearest(Math.scalb(fraction, 31)), Integer.SIZE - bits);
  }

  /** The exponential of a number that is not positive, as a fraction. */
  long exp(long x, int integerBits) {
    int point = bits - 1 - integerBits;
    if (x == 0 || (integerBits > 5 && x < -(32L << point))) {
      return x == 0 ? greatest() : 0;
    }
    long quarter = 1L << (point - 2);
    long rest = (x & (quarter - 1)) - quarter;
    long result = expOfLastQuarter(saturated(rest << integerBits));
    for (int power = -2; power < Math.min(5, integerBits); power++) {
      if (((rest - x) >> (point + power) & 1) != 0) {
        result = times(result, constant(Math.exp(-Math.scalb(1.0, power))));
      }
    }
    return result;
  }

  /** Four terms of the series about -1/8. */
  private long expOfLastQuarter(long fraction) {
    long x = fraction + (1L << (bits - 4));
    long square = times(x, x);
    long higher = shiftedAway(times(square, square), 2) + times(square, x);
    long series = x + shiftedAway(times(higher, constant(1.0 / 3)) + square, 1);
    long centre = constant(Math.exp(-0.125));
    return saturated(centre + times(centre, series));
  }

  /** {@code 2 / (1 + x)} with two integer bits, by three of Newton's steps. */
  private long twiceReciprocal(long fraction) {
    long half = shiftedAway(fraction + greatest(), 1);
    long x = constant(12.0 / 17) + times(half, constant(-8.0 / 17));
    for (int step = 0; step < 3; step++) {
      x += saturated(4 * times(x, (1L << (bits - 3)) - times(half, x)));
    }
    return x;
  }

  /** {@code 1 / (1 + x)}, of a fraction and as one. */
  long reciprocal(long fraction) {
    return saturated(2 * twiceReciprocal(fraction));
  }

  long logistic(long x, int integerBits) {
    long above = reciprocal(exp(-Math.abs(x), integerBits));
    return x == 0 ? 1L << (bits - 2) : x > 0 ? above : greatest() - above;
  }

  long tanh(long x, int integerBits) {
    long ratio = twiceReciprocal(exp(-Math.abs(x), integerBits + 1)) - (1L << (bits - 3));
    return Long.signum(x) * saturated(4 * ratio);
  }
}
