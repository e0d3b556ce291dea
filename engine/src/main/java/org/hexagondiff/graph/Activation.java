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
}
