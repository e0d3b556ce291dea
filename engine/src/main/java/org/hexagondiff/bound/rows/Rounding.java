package org.hexagondiff.bound.rows;

import static org.hexagondiff.runtime.RuntimeNoise.compounded;

import org.hexagondiff.graph.Layer;

/** Limits on the engine's own rounding error. */
public final class Rounding {
  /**
   * Ranges stay below this, so that underflow in a coefficient costs at most {@link #UNDERFLOW}.
   */
  public static final double LARGEST = 1e150;

  /** Added to every bound, for all the products that may have underflowed on the way. */
  public static final double UNDERFLOW = 1e-150;

  /** Added to every allowance, which may itself underflow. */
  public static final double TINY = 1e-300;

  /** Splits and side atoms that one row may carry, each of which is a term of its constant. */
  public static final int MAX_ATOMS = 1024;

  private static final double UNIT = 0x1p-53;

  private Rounding() {}

  /**
   * No number on the way to a bound is rounded more often than a row's constant, which takes so
   * many terms from the layers. Gamma is twice the relative error of all its roundings; the other
   * half pays for the rounding of the allowances themselves.
   */
  public static double gamma(double terms) {
    return 2 * compounded(64 + Layer.WEIGHT_ROUNDINGS + 4 * MAX_ATOMS + terms, UNIT);
  }

  /** The same for one sum of so many products with a layer's weights, and a few more terms. */
  public static double sum(int terms) {
    return 2 * compounded(8.0 + Layer.WEIGHT_ROUNDINGS + terms, UNIT);
  }
}
