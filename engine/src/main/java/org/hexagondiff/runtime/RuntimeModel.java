package org.hexagondiff.runtime;

import org.hexagondiff.graph.Activation;

/**
 * What each operator computes, as how far it may be from its layer's real function. A runtime
 * overrides the operators in which it departs from that, and a proof covers every such departure.
 */
public enum RuntimeModel {
  /** Real numbers, with only the rounding that a model spells out. */
  REAL,

  /** Float32 with any order of summation. */
  FLOAT32 {
    private static final double UNIT = 0x1p-24;

    /** Roundings that a runtime may spend on a neuron beyond its sum, such as folding a scale. */
    private static final int SPARE = 8;

    /** How far a runtime's exponential of a number up to 0 is taken to be from the real one. */
    private static final double EXPONENTIAL = 0x1p-19;

    @Override
    public double largest() {
      return Float.MAX_VALUE / 2;
    }

    @Override
    public RuntimeNoise sum(int terms, double drift) {
      int roundings = terms + SPARE;
      double relative = RuntimeNoise.compounded(roundings, UNIT);
      return new RuntimeNoise(relative, (double) roundings * Float.MIN_NORMAL).drifting(drift);
    }

    @Override
    public double softmax(int classes) {
      return RuntimeNoise.compounded(2.0 * classes + SPARE, UNIT) + 2 * EXPONENTIAL;
    }

    @Override
    public double activation(Activation activation, double lower, double upper) {
      return activation.runtimeError(lower, upper);
    }
  };

  /**
   * Whether every operator computes its layer's function. Only then do equal layers give equal
   * values, a zero stay zero, and a quantiser pick the level that real numbers pick.
   */
  public boolean isExact() {
    return this == REAL;
  }

  /** The size from which a value may overflow. */
  public double largest() {
    return Double.POSITIVE_INFINITY;
  }

  /** The error in a sum of so many products, whose weights are off by the share {@code drift}. */
  public RuntimeNoise sum(int terms, double drift) {
    return RuntimeNoise.NONE;
  }

  /** The error in a probability, when so many exponentials are divided by their sum. */
  public double softmax(int classes) {
    return 0;
  }

  /** The error in an activation whose input lies in an interval. */
  public double activation(Activation activation, double lower, double upper) {
    return 0;
  }
}
