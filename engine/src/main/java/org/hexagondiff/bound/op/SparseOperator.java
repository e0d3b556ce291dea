package org.hexagondiff.bound.op;

import org.hexagondiff.bound.rows.Range;
import org.hexagondiff.bound.rows.Strips;
import org.hexagondiff.graph.Layer;

/** Scaling, averaging and rearranging. */
final class SparseOperator extends AffineOperator {
  private final Layer.Sparse layer;

  /** Whether its numbers are the true ones, and no runtime rounds its results. */
  private final boolean exact;

  SparseOperator(int tensor, Layer.Sparse layer, Layout layout) {
    super(tensor, layer.size(), layout.noise(tensor, Math.max(1, layer.longestRow())));
    this.layer = layer;
    exact = noise.at(1) == 0 && layout.pair.nodes().get(tensor).derivation().isEmpty();
  }

  @Override
  double roundings() {
    return layer.weights().length;
  }

  @Override
  Spread spread(Layout layout) {
    int terms = layer.weights().length;
    boolean moves = terms <= size && terms <= layout.pair.layer(layer.input()).size();
    return moves ? layout.spread(layer.input()) : layout.mixed(layer.input());
  }

  @Override
  void findRanges(PassState state, Tightener tightener) {
    Range source = state.ranges[layer.input()];
    Range range = state.ranges[tensor];
    boolean copies = exact;
    boolean readsZero = false;
    for (int j = 0; j < size; j++) {
      double bias = layer.bias()[j];
      double lower = bias;
      double upper = bias;
      double magnitude = Math.abs(bias);
      // A side whose terms are all zero is exact, which keeps the maximum of dead neurons dead.
      boolean lowerIsZero = bias == 0;
      boolean upperIsZero = bias == 0;
      copies &= bias == 0 && layer.starts()[j + 1] - layer.starts()[j] <= 1;
      for (int k = layer.starts()[j]; k < layer.starts()[j + 1]; k++) {
        int i = layer.columns()[k];
        double weight = layer.weights()[k];
        double low = weight > 0 ? source.lower[i] : source.upper[i];
        double high = weight > 0 ? source.upper[i] : source.lower[i];
        lower += weight * low;
        upper += weight * high;
        magnitude += Math.abs(weight) * source.magnitude(i);
        lowerIsZero &= low == 0 || weight == 0;
        upperIsZero &= high == 0 || weight == 0;
        copies &= Math.abs(weight) == 1;
        readsZero |= source.isZero(i);
      }
      range.offset[j] = bias;
      widen(state, j, lower, lowerIsZero, upper, upperIsZero, magnitude);
    }
    range.copies = copies;
    range.readsZero = readsZero;
  }

  @Override
  void moveStrips(Rows rows) {
    Strips strips = rows.strips;
    Range source = rows.state.ranges[layer.input()];
    strips.move(tensor, layer, rows.state.ranges[tensor].readsZero ? source : null);
  }

  @Override
  void findValues(PeakValues peak) {
    for (int k = 0; k < peak.coefficients.counts[tensor]; k++) {
      int neuron = peak.coefficients.neurons[tensor][k];
      for (int entry = layer.starts()[neuron]; entry < layer.starts()[neuron + 1]; entry++) {
        peak.add(tensor, neuron, layer.weights()[entry], layer.input(), layer.columns()[entry]);
      }
    }
  }
}
