package org.hexagondiff.query;

/**
 * A finite, non-empty box whose real limits need not be doubles. A proof covers the outer limits,
 * and a counterexample stays within the inner ones. Where an interval holds no double at all, its
 * inner limits cross. Nobody writes to the arrays once the box is built.
 */
@SuppressWarnings("ArrayRecordComponent")
public record Box(double[] lower, double[] upper, double[] innerLower, double[] innerUpper) {
  /** A box whose limits are exactly these doubles. */
  public Box(double[] lower, double[] upper) {
    this(lower, upper, lower, upper);
  }

  public int size() {
    return lower.length;
  }
}
