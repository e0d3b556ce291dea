package org.hexagondiff.bound.op;

import org.hexagondiff.bound.rows.Range;

/** One operand of a product in the subproblem at hand: each neuron within a radius of a centre. */
final class Factor {
  final int tensor;
  final double[] centre;

  /** Zero only for a constant, which rows do not reach. */
  final double[] radius;

  Factor(int tensor, int size) {
    this.tensor = tensor;
    centre = new double[size];
    radius = new double[size];
  }

  void read(Range range) {
    for (int i = 0; i < centre.length; i++) {
      centre[i] = range.centre(i);
      radius[i] = range.lower[i] == range.upper[i] ? 0 : Math.nextUp(range.radius(i));
    }
  }

  /** What is subtracted from a neuron that rows reach, to make it a deviation from its centre. */
  double anchor(int i) {
    return radius[i] == 0 ? 0 : centre[i];
  }

  double magnitude(int i) {
    return Math.abs(centre[i]) + radius[i];
  }
}
