package org.hexagondiff.bound.op;

import org.hexagondiff.bound.rows.Range;
import org.hexagondiff.bound.rows.Strips;
import org.hexagondiff.graph.Layer;

/** The sum of two tensors, each of which gets the whole coefficient. */
final class SumOperator extends AffineOperator {
  private final Layer.Sum layer;

  SumOperator(int tensor, Layer.Sum layer, Layout layout) {
    super(tensor, layer.size(), layout.noise(tensor, 1));
    this.layer = layer;
  }

  @Override
  void findRanges(PassState state, Tightener tightener) {
    Range left = state.ranges[layer.left()];
    Range right = state.ranges[layer.right()];
    boolean readsZero = false;
    for (int j = 0; j < size; j++) {
      readsZero |= left.isZero(j) || right.isZero(j);
      double lower = left.lower[j] + right.lower[j];
      double upper = left.upper[j] + right.upper[j];
      widen(state, j, lower, lower == 0, upper, upper == 0, left.magnitude(j) + right.magnitude(j));
    }
    state.ranges[tensor].readsZero = readsZero;
  }

  @Override
  void moveStrips(Rows rows) {
    Strips strips = rows.strips;
    Range left = rows.state.ranges[layer.left()];
    Range right = rows.state.ranges[layer.right()];
    boolean readsZero = rows.state.ranges[tensor].readsZero;
    int[] neurons = strips.neurons[tensor];
    int[] starts = strips.starts[tensor];
    for (int k = 0, count = strips.counts[tensor]; k < count; k++) {
      int neuron = neurons[k];
      boolean toLeft = !(readsZero && left.isZero(neuron));
      boolean toRight = !(readsZero && right.isZero(neuron));
      if (toLeft && toRight) {
        strips.add(layer.left(), neuron, 1, starts[k]);
      }
      if (toLeft || toRight) {
        strips.give(toRight ? layer.right() : layer.left(), neuron, starts[k]);
      }
    }
  }

  @Override
  void findValues(PeakValues peak) {
    for (int k = 0; k < peak.coefficients.counts[tensor]; k++) {
      int neuron = peak.coefficients.neurons[tensor][k];
      peak.add(tensor, neuron, 1, layer.left(), neuron);
      peak.add(tensor, neuron, 1, layer.right(), neuron);
    }
  }
}
