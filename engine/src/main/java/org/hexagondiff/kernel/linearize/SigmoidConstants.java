package org.hexagondiff.kernel.linearize;

/** What both versions of {@link Sigmoids} know about tanh and its slope q. */
final class SigmoidConstants {
  /** Twice the relative error of a computed tanh, which leaves room for a short formula. */
  static final double VALUE_ERROR = 0x1p-46;

  /** Above the error of a computed q, with the same room. */
  static final double SLOPE_ERROR = 0x1p-45;

  /** From here on tanh is within u / 10 of 1. */
  static final double SATURATED = 20;

  /**
   * The tangent through the curve at {@code -a} touches near {@code a * (1 + N1 * a) / (2 + D1 * a
   * + D2 * a^2)}. Soundness does not rest on this fit.
   */
  static final double N1 = 0.0604;

  static final double D1 = 0.5846;
  static final double D2 = 0.0252;

  /** Just above the steepest that q gets. */
  static final double STEEPEST_TREND = 0.77;

  /**
   * Where q is concave, {@code q - s * z <= 1 + s^2 / 4 + s^4 / 24 + PEAK * s^6} for every s up to
   * the steepest trend. The least constant that would do is below 0.053.
   */
  static final double PEAK = 0.06;

  private SigmoidConstants() {}
}
