package org.hexagondiff.bound.op;

import org.hexagondiff.bound.rows.Range;
import org.hexagondiff.bound.rows.Strips;
import org.hexagondiff.graph.Layer;

/** Rounding to a grid: the input plus noise of half a step, or a constant where only one fits. */
abstract class RoundingOperator extends AffineOperator {
  final int input;

  RoundingOperator(int tensor, Layer.Unary layer, Layout layout) {
    super(tensor, layer.size(), layout.noise(tensor, 1));
    input = layer.input();
    layout.noteRounding();
  }

  @Override
  void prepare(PassState state) {
    state.ranges[tensor] = new Range(size, 0, true);
  }

  /** Sets a neuron's range from the least and the most that it rounds to. */
  final void rounded(
      PassState state, int j, double least, double most, boolean single, double halfStep) {
    Range source = state.ranges[input];
    Range range = state.ranges[tensor];
    double slack = state.slack(noise, source.magnitude(j) + halfStep);
    // A runtime that rounds twice, or not at all, may leave the grid point that the reals pick.
    boolean real = state.layout.runtime.isExact();
    range.pinned[j] = single && real;
    range.offset[j] = range.pinned[j] ? least : 0;
    range.slack[j] = range.pinned[j] ? slack : halfStep + slack;
    if (real) {
      range.lower[j] = least == 0 ? 0 : least - slack;
      range.upper[j] = most == 0 ? 0 : most + slack;
    } else {
      range.lower[j] = source.lower[j] - range.slack[j];
      range.upper[j] = source.upper[j] + range.slack[j];
    }
  }

  /** The strips are copied, because the gradient needs the signs with which the noise counted. */
  @Override
  final void moveStrips(Rows rows) {
    Strips strips = rows.strips;
    for (int k = 0; k < strips.counts[tensor]; k++) {
      int neuron = strips.neurons[tensor][k];
      if (!rows.state.ranges[tensor].pinned[neuron]) {
        strips.add(input, neuron, 1, strips.starts[tensor][k]);
      }
    }
  }

  @Override
  final void findValues(PeakValues peak) {
    Range range = peak.state.ranges[tensor];
    for (int k = 0; k < peak.coefficients.counts[tensor]; k++) {
      int neuron = peak.coefficients.neurons[tensor][k];
      if (!range.pinned[neuron]) {
        peak.add(tensor, neuron, 1, input, neuron);
        peak.addNoise(tensor, neuron, range.slack[neuron]);
      }
    }
  }
}
