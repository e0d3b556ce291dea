package org.hexagondiff.bound.op;

import org.hexagondiff.bound.rows.Range;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Patch;
import org.hexagondiff.graph.Window;
import org.hexagondiff.kernel.Kernels;

/** A convolution, through which a row keeps only its receptive field. */
final class ConvolutionOperator extends AffineOperator {
  private final Layer.Convolution layer;

  ConvolutionOperator(int tensor, Layer.Convolution layer, Layout layout) {
    super(tensor, layer.size(), layout.noise(tensor, layer.window().filterSize()));
    this.layer = layer;
  }

  @Override
  double roundings() {
    Window window = layer.window();
    return (double) window.taps() * (window.inputChannels() + window.outputChannels());
  }

  @Override
  int scratch() {
    Window window = layer.window();
    return window.taps() * Math.max(window.inputsPerGroup(), window.outputsPerGroup());
  }

  @Override
  Spread spread(Layout layout) {
    return layout.mixed(layer.input());
  }

  @Override
  void findRanges(PassState state, Tightener tightener) {
    Window window = layer.window();
    int positions = window.outputPositions();
    int channels = window.outputsPerGroup();
    for (int position = 0; position < positions; position++) {
      state.patch.moveTo(window, position);
      for (int group = 0; group < window.groups(); group++) {
        int count = loadField(state, group);
        Kernels.enclosures((long) count * channels)
            .enclose(layer.weights(), state.starts, state.in, count, state.out, channels);
        for (int c = 0; c < channels; c++) {
          int channel = group * channels + c;
          int neuron = channel * positions + position;
          state.ranges[tensor].offset[neuron] = layer.bias()[channel];
          store(state, neuron, state.out, c, Math.abs(layer.bias()[channel]));
        }
      }
    }
  }

  /** Loads what a group reads at the patch's position. */
  private int loadField(PassState state, int group) {
    Range source = state.ranges[layer.input()];
    Patch patch = state.patch;
    int stride = layer.window().outputChannels();
    int firstOutput = group * layer.window().outputsPerGroup();
    int count = 0;
    for (int k = 0, origin = patch.origin(group); k < patch.count; k++) {
      int neuron = origin + patch.offsets[k];
      if (!source.isZero(neuron)) {
        int weights = patch.entries[k] * stride + firstOutput;
        state.load(count++, weights, source.lower[neuron], source.upper[neuron]);
      }
    }
    return count;
  }

  @Override
  void moveStrips(Rows rows) {
    Range source = rows.state.ranges[layer.input()];
    rows.work += rows.convolutions.backward(rows.strips, tensor, layer, source) * rows.strips.lanes;
  }

  @Override
  void findValues(PeakValues peak) {
    peak.convolutions.forward(peak.coefficients, peak.values, tensor, layer);
  }
}
