package org.hexagondiff.kernel.simd;

/** Limits on the rounding error of linearization, with u = 2^-53. */
public final class Slack {
  /** 8 u: above the error of up to seven operations in a row, relative to their terms. */
  public static final double SHORT = 0x1p-50;

  /**
   * Above what underflow loses, even from a slope that then multiplies a value up to 1e150. It is
   * also far enough above the subnormal numbers, which are slow, that later products stay clear.
   */
  public static final double UNDERFLOW = 0x1p-560;

  private Slack() {}
}
