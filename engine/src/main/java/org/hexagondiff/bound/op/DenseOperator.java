package org.hexagondiff.bound.op;

import java.util.Arrays;
import org.hexagondiff.bound.packed.Link;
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
    Link link = state.linkOver[tensor];
    if (link == null || !link.enclose(tensor)) {
      findIntervals(state);
    }
  }

  private void findIntervals(PassState state) {
    Range source = state.ranges[layer.input()];
    Range range = state.ranges[tensor];
    int live = 0;
    long constants = 0;
    for (int i = 0; i < source.lower.length; i++) {
      // Dead neurons come at random, so this writes always and counts without a branch.
      long varies = -Double.doubleToRawLongBits(Math.abs(source.upper[i] - source.lower[i])) >> 63;
      range.live[live] = i;
      live -= (int) varies;
      constants |= ~varies & Double.doubleToRawLongBits(Math.abs(source.lower[i]));
    }
    range.liveCount = live;
    System.arraycopy(layer.bias(), 0, range.offset, 0, size);
    if (constants == 0) {
      Arrays.fill(state.out.magnitude, 0, size, 0);
    } else {
      addConstants(state, source, range);
    }
    for (int k = 0; k < live; k++) {
      int i = range.live[k];
      range.liveWeights[k] = i * size;
      state.load(k, i * size, source.lower[i], source.upper[i]);
    }
    Kernels.enclosures((long) live * size)
        .enclose(layer.weights(), state.starts, state.in, live, range.sums, size);
    double[] bias = layer.bias();
    for (int j = 0; j < size; j++) {
      store(state, j, range.sums, j, Math.abs(bias[j]) + state.out.magnitude[j]);
    }
  }

  /**
   * Adds the inputs that do not vary to the offsets, and leaves their sizes in the state's sums.
   */
  private void addConstants(PassState state, Range source, Range range) {
    int count = 0;
    for (int i = 0; i < source.lower.length; i++) {
      if (source.lower[i] == source.upper[i] && source.lower[i] != 0) {
        state.load(count++, i * size, source.lower[i], source.lower[i]);
      }
    }
    Kernels.enclosures((long) count * size)
        .enclose(layer.weights(), state.starts, state.in, count, state.out, size);
    for (int j = 0; j < size; j++) {
      range.offset[j] += state.out.centre[j];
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
