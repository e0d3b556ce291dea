package org.hexagondiff.bound.forward;

/**
 * One tensor along a piece of a line, as {@code s} goes from 0 to 1. Each neuron is within its
 * remainder of {@code start + slope * s} plus its multiples of the {@link Hinges}.
 */
final class TraceForms {
  /** The multiples and the remainders. Its centres are the high parts of {@link #start}. */
  final AffineForms forms;

  final DoubleDoubles start;
  final DoubleDoubles slope;

  TraceForms(AffineForms forms) {
    this.forms = forms;
    start = new DoubleDoubles(forms.centre);
    slope = new DoubleDoubles(new double[forms.centre.length]);
  }

  void set(int slot, double value, double error) {
    forms.set(slot, value, error);
    start.low[slot] = 0;
    slope.set(slot, 0, 0);
  }

  /** Every neuron that is computed has a remainder, and only a dead one none. */
  boolean isDead(int slot) {
    return forms.remainder[slot] == 0;
  }

  /** Adds a multiple of another neuron's start and slope. */
  void addLine(int slot, double weight, TraceForms from, int source) {
    start.add(slot, weight, from.start.high[source], from.start.low[source]);
    slope.add(slot, weight, from.slope.high[source], from.slope.low[source]);
  }

  /**
   * What a neuron adds to the remainder of a sum beside its own, for each unit of its weight.
   *
   * @param unit twice the relative error of that sum in doubles. The high parts pay it squared.
   * @param inexact how far the weight may be from the real one, relative
   */
  double rounding(int slot, double unit, double inexact) {
    double remainder = forms.remainder[slot];
    double highs = Math.abs(start.high[slot]) + Math.abs(slope.high[slot]);
    double rest =
        Math.abs(start.low[slot]) + Math.abs(slope.low[slot]) + forms.radius[slot] + remainder;
    return (unit + inexact) * rest + (unit * unit + inexact) * highs;
  }
}
