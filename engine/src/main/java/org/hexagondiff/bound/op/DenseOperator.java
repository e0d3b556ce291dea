package org.hexagondiff.bound.op;

import org.hexagondiff.bound.rows.Range;
import org.hexagondiff.bound.rows.Strips;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.kernel.Kernels;

/** A matrix product, over only those inputs that vary. */
final class DenseOperator extends AffineOperator {
  private final Layer.Dense layer;

  DenseOperator(int tensor, Layer.Dense layer, Layout layout) {
    super(tensor, layer.size(), layout.noise(tensor, layer.inputSize()));
    this.layer = layer;
  }

  @Override
  void prepare(PassState state) {
    state.ranges[tensor] = new Range(size, layer.inputSize(), false);
  }

  @Override
  Spread spread(Layout layout) {
    return layout.mixed(layer.input());
  }

  @Override
  void findRanges(PassState state, Tightener tightener) {
    Range source = state.ranges[layer.input()];
    Range range = state.ranges[tensor];
    int fixed = 0;
    int live = 0;
    for (int i = 0; i < source.lower.length; i++) {
      double value = source.lower[i];
      if (value != source.upper[i]) {
        range.live[live] = i;
        range.liveWeights[live++] = i * size;
      } else if (value != 0) {
        state.load(fixed++, i * size, value, value);
      }
    }
    range.liveCount = live;
    Kernels.products().enclose(layer.weights(), state.starts, state.in, fixed, state.out, size);
    for (int j = 0; j < size; j++) {
      range.offset[j] = layer.bias()[j] + state.out.centre[j];
      state.fixedMagnitude[j] = Math.abs(layer.bias()[j]) + state.out.magnitude[j];
    }
    for (int k = 0; k < live; k++) {
      state.load(k, range.liveWeights[k], source.lower[range.live[k]], source.upper[range.live[k]]);
    }
    Kernels.products().enclose(layer.weights(), state.starts, state.in, live, state.out, size);
    for (int j = 0; j < size; j++) {
      store(state, j, j, state.fixedMagnitude[j]);
    }
  }

  @Override
  void moveStrips(Rows rows) {
    Strips strips = rows.strips;
    Range range = rows.state.ranges[tensor];
    int count = strips.counts[tensor];
    rows.work += (long) range.liveCount * count * strips.lanes;
    if (LoneRow.suits(strips, tensor, size)) {
      rows.lone.moveStrips(strips, tensor, layer, range);
      return;
    }
    strips.giveProducts(
        layer.input(),
        range.live,
        layer.weights(),
        range.liveWeights,
        range.liveCount,
        strips.neurons[tensor],
        strips.starts[tensor],
        count);
  }

  @Override
  void findValues(PeakValues peak) {
    Strips coefficients = peak.coefficients;
    Strips values = peak.values;
    int[] inner = peak.operands.inner();
    int[] sources = peak.operands.sources();
    Range range = peak.state.ranges[tensor];
    int inners = 0;
    for (int k = 0; k < range.liveCount; k++) {
      int start = values.at[layer.input()][range.live[k]];
      if (start != Strips.ABSENT) {
        inner[inners] = range.liveWeights[k];
        sources[inners++] = start;
      }
    }
    if (LoneRow.suits(coefficients, tensor, size)) {
      peak.lone.findValues(peak, tensor, layer, inners);
      return;
    }
    int[] neurons = coefficients.neurons[tensor];
    values.giveProducts(
        tensor,
        neurons,
        layer.weights(),
        neurons,
        coefficients.counts[tensor],
        inner,
        sources,
        inners);
  }
}
