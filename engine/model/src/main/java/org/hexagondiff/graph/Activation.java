package org.hexagondiff.graph;

/**
 * A function of one neuron. It may jump, and outside its domain its value is NaN or infinite, as in
 * a runtime. Equal activations are the same real function.
 */
public interface Activation {
  String name();

  double value(double x);

  /** The derivative; at a kink or a jump, that of either side. */
  double derivative(double x);

  /** A limit on how far {@link #value} at {@code x} is from the real function. */
  double valueError(double x);

  /** A limit on the size of every slope in a range: infinite across a jump or a pole. */
  double steepest(double lower, double upper);

  /** A limit on how far two values in a range are apart. It is finite across a jump too. */
  default double spread(double lower, double upper) {
    return lower == upper ? 0 : Math.nextUp(steepest(lower, upper) * Math.nextUp(upper - lower));
  }

  /**
   * A limit on how far another function is from this one, anywhere, or infinity if none is known.
   */
  default double distanceTo(Activation other) {
    return equals(other) ? 0 : Double.POSITIVE_INFINITY;
  }

  /** The first point of a range at which the function jumps within that range, or NaN. */
  default double jumpWithin(double lower, double upper) {
    return Double.NaN;
  }

  /**
   * Whether the function is defined on a whole range, and neither too large nor too steep there.
   */
  default boolean admits(double lower, double upper) {
    return true;
  }

  /**
   * A limit on how far a float32 runtime's value is from the real one, anywhere in an admitted
   * range.
   */
  double runtimeError(double lower, double upper);

  /** Whether a float32 runtime computes every value exactly. */
  default boolean isExactInFloat32() {
    return runtimeError(-1, 1) == 0;
  }
}
