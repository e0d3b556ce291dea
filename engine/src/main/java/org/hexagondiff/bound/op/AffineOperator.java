package org.hexagondiff.bound.op;

import org.hexagondiff.bound.rows.Range;
import org.hexagondiff.kernel.product.Intervals;
import org.hexagondiff.runtime.RuntimeNoise;

/**
 * A layer that rows pass without a relaxation: each neuron is a linear form in earlier ones, plus
 * its range's offset, to within its range's slack.
 */
abstract class AffineOperator extends Operator {
  final int size;
  final RuntimeNoise noise;

  AffineOperator(int tensor, int size, RuntimeNoise noise) {
    super(tensor);
    this.size = size;
    this.noise = noise;
  }

  /** Fills the tensor's range by interval arithmetic. */
  abstract void findRanges(PassState state, Tightener tightener);

  /** Takes the tensor's strips through the linear forms. */
  abstract void moveStrips(Rows rows);

  /** Computes the linear forms of those neurons that have coefficients. */
  abstract void findValues(PeakValues peak);

  @Override
  double roundings() {
    return 0;
  }

  @Override
  void prepare(PassState state) {
    state.ranges[tensor] = new Range(size);
  }

  @Override
  public Pass enclose(PassState state, Tightener tightener) {
    findRanges(state, tightener);
    return state.outcome();
  }

  @Override
  final void substitute(Rows rows) {
    if (rows.strips.counts[tensor] > 0) {
      if (!rows.state.ranges[tensor].copies) {
        rows.payOffsets(tensor);
      }
      moveStrips(rows);
    }
  }

  @Override
  void evaluate(PeakValues peak) {
    if (peak.coefficients.counts[tensor] > 0) {
      findValues(peak);
      peak.addOffsets(tensor);
    }
  }

  /** Sets a neuron's range from its offset and one of some sums. */
  final void store(PassState state, int neuron, Intervals sums, int sum, double offsetMagnitude) {
    Range range = state.ranges[tensor];
    double slack = state.slack(noise, sums.magnitude[sum] + offsetMagnitude);
    double centre = range.offset[neuron] + sums.centre[sum];
    range.slack[neuron] = slack;
    range.lower[neuron] = centre - (sums.radius[sum] + slack);
    range.upper[neuron] = centre + (sums.radius[sum] + slack);
  }

  /** Sets a neuron's range from rounded sides, each of which may be known to be exactly zero. */
  final void widen(
      PassState state,
      int neuron,
      double lower,
      boolean lowerIsZero,
      double upper,
      boolean upperIsZero,
      double magnitude) {
    Range range = state.ranges[tensor];
    double slack = state.slack(noise, magnitude);
    boolean real = state.layout.runtime.isExact();
    range.slack[neuron] = slack;
    range.lower[neuron] = lowerIsZero && real ? 0 : lower - slack;
    range.upper[neuron] = upperIsZero && real ? 0 : upper + slack;
  }
}
