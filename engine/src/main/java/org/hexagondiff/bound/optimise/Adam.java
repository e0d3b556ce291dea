package org.hexagondiff.bound.optimise;

/**
 * Gradient descent with a step size per parameter. Each parameter is followed by its two moments.
 */
final class Adam {
  static final int PARAMETER = 3;

  private static final double MOMENTUM = 0.6;
  private static final double MEMORY = 0.9;
  private static final double DECAY = 0.9;

  private double rate;
  private double firstBias;
  private double secondBias;
  private double corrected;

  void start(double initialRate) {
    rate = initialRate / DECAY;
    firstBias = 1;
    secondBias = 1;
  }

  void nextStep() {
    rate *= DECAY;
    firstBias *= MOMENTUM;
    secondBias *= MEMORY;
    corrected = rate * Math.sqrt(1 - secondBias) / (1 - firstBias);
  }

  static void initialise(double[] state, int at, double value) {
    state[at] = value;
    state[at + 1] = 0;
    state[at + 2] = 0;
  }

  /**
   * Moves a parameter downhill by about {@code scale} times the rate, and keeps it within limits.
   */
  void descend(double[] state, int at, double gradient, double scale, double least, double most) {
    if (gradient == 0) {
      return;
    }
    double first = MOMENTUM * state[at + 1] + (1 - MOMENTUM) * gradient;
    double second = MEMORY * state[at + 2] + (1 - MEMORY) * gradient * gradient;
    state[at + 1] = first;
    state[at + 2] = second;
    double moved = state[at] - scale * corrected * first / Math.sqrt(second);
    // Soundness rests on the limits, so a NaN must land inside them too.
    state[at] = moved > least ? (moved < most ? moved : most) : least;
  }
}
