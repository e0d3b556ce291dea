package org.hexagondiff.bound.op;

import org.hexagondiff.bound.rows.Range;
import org.hexagondiff.bound.rows.Rounding;
import org.hexagondiff.bound.rows.Strips;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.runtime.RuntimeNoise;

/** The input: a row takes the corner of the box that maximises it. */
final class InputOperator extends AffineOperator {
  InputOperator(int tensor, Layer.Input layer) {
    super(tensor, layer.size(), RuntimeNoise.NONE);
  }

  @Override
  Spread spread(Layout layout) {
    return Spread.INDEPENDENT;
  }

  @Override
  void findRanges(PassState state, Tightener tightener) {
    Range box = state.ranges[tensor];
    for (int i = 0; i < size; i++) {
      double magnitude = box.magnitude(i);
      box.offset[i] = 0.5 * (box.lower[i] + box.upper[i]);
      box.slack[i] = 0.5 * (box.upper[i] - box.lower[i]) + state.gamma * magnitude + Rounding.TINY;
      state.reach(magnitude);
    }
  }

  /** The box is the offset and the slack, and nothing lies before it. */
  @Override
  void moveStrips(Rows rows) {}

  @Override
  void evaluate(PeakValues peak) {
    findValues(peak);
  }

  @Override
  void findValues(PeakValues peak) {
    Strips coefficients = peak.coefficients;
    Strips values = peak.values;
    Range box = peak.state.ranges[tensor];
    int count = coefficients.counts[tensor];
    int first = values.allocate(count);
    values.giveAll(tensor, coefficients.neurons[tensor], count, first);
    double[] slopes = coefficients.data;
    double[] data = values.data;
    for (int k = 0; k < count; k++) {
      int input = coefficients.neurons[tensor][k];
      int from = coefficients.starts[tensor][k];
      int to = first + k * values.lanes;
      double centre = box.offset[input];
      double radius = box.slack[input];
      for (int row = 0; row < peak.rows; row++) {
        data[to + row] = centre + Math.copySign(radius, slopes[from + row]);
      }
    }
    peak.moveWithinCuts();
  }
}
