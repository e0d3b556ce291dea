package org.hexagondiff.bound.rows;

import org.hexagondiff.graph.Layer;

/** Limits on rounding error: the engine's own, and that of a runtime which computes in float32. */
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
  private static final double UNIT32 = 0x1p-24;

  /** Roundings that a runtime may spend on a neuron beyond its sum, such as folding a scale. */
  private static final int SPARE32 = 8;

  /** How far a runtime's exponential of a number up to 0 is taken to be from the real one. */
  private static final double EXPONENTIAL32 = 0x1p-19;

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

  /** A runtime's error in a sum of so many products. */
  public static RuntimeNoise sum32(int terms) {
    int roundings = terms + SPARE32;
    return new RuntimeNoise(compounded(roundings, UNIT32), (double) roundings * Float.MIN_NORMAL);
  }

  /** A runtime's error in a probability, when it divides so many exponentials by their sum. */
  public static double softmax32(int classes) {
    return compounded(2.0 * classes + SPARE32, UNIT32) + 2 * EXPONENTIAL32;
  }

  /** The relative error of this many roundings in a row. */
  private static double compounded(double roundings, double unit) {
    double share = roundings * unit;
    return share < 0.5 ? Math.nextUp(share / (1 - share)) : Double.POSITIVE_INFINITY;
  }
}
