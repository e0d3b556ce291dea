package org.hexagondiff.graph;

/** A continuous function of one neuron. Equal activations are the same real function. */
public interface Activation {
  String name();

  double value(double x);

  /** The derivative; at a kink, that of either side. */
  double derivative(double x);

  /** A limit on how far {@link #value} at {@code x} is from the real function. */
  double valueError(double x);

  /** A limit on the size of every slope between {@code lower} and {@code upper}. */
  double steepest(double lower, double upper);

  /** Whether the function is defined and finite on a whole range. No other range is linearized. */
  default boolean admits(double lower, double upper) {
    return true;
  }

  /** A limit on how far a float32 runtime's value is from the real one, anywhere in a range. */
  default double runtimeError(double lower, double upper) {
    return 0x1p-19 * (1 + Math.max(-lower, upper));
  }
}
