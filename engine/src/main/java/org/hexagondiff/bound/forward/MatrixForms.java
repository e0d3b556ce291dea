package org.hexagondiff.bound.forward;

import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Patch;
import org.hexagondiff.graph.Window;
import org.hexagondiff.kernel.Kernels;
import org.hexagondiff.kernel.product.Intervals;

/** Writes the forms of dense layers and convolutions, as one matrix product for each cell. */
final class MatrixForms {
  private final Schedule schedule;
  private final FormWriter writer;
  private final Wanted wanted;

  /** The operands and the sums of the centres and remainders. */
  private final int[] starts;

  private final Intervals in;
  private final Intervals sums;
  private int operands;

  private final Patch patch = new Patch();

  /** For a depthwise cell's neurons, their channels and the first inputs of their groups. */
  private final int[] channels;

  private final int[] firstInputs;

  MatrixForms(int widest, Schedule schedule, FormWriter writer, Wanted wanted) {
    this.schedule = schedule;
    this.writer = writer;
    this.wanted = wanted;
    starts = new int[widest];
    in = new Intervals(widest);
    sums = new Intervals(widest);

    channels = new int[widest];
    firstInputs = new int[widest];
  }

  void dense(int tensor, Layer.Dense layer) {
    Cells cells = writer.start(tensor, layer.inputSize());
    int count = wanted.list(cells, 0, writer);
    if (count > 0) {
      AffineForms from = writer.forms(layer.input());
      operands = 0;
      for (int source : from.cells.members) {
        operand(schedule.store[layer.input()], from, source, source * layer.size(), 0);
      }
      Kernels.enclosures((long) operands * layer.size())
          .enclose(layer.weights(), starts, in, operands, sums, layer.size());
      for (int k = 0; k < count; k++) {
        finish(wanted.listed[k], layer.bias()[wanted.listed[k]], wanted.listed[k]);
      }
    }
    writer.combination.nextCell(true);
  }

  void convolution(int tensor, Layer.Convolution layer) {
    Window window = layer.window();
    Cells cells = writer.start(tensor, window.filterSize());
    for (int cell = 0; cell < cells.count; cell++) {
      int count = wanted.list(cells, cell, writer);
      if (count > 0) {
        convolveCell(layer, cells.members[cells.starts[cell]], count);
      }
      writer.combination.nextCell(true);
    }
  }

  private void convolveCell(Layer.Convolution layer, int firstNeuron, int count) {
    Window window = layer.window();
    int positions = window.outputPositions();
    int firstChannel = firstNeuron / positions;
    patch.moveTo(window, firstNeuron % positions);
    int origin = patch.origin(firstChannel / window.outputsPerGroup());
    int store = schedule.store[layer.input()];
    AffineForms from = writer.forms(layer.input());
    operands = 0;
    for (int k = 0; k < patch.count; k++) {
      int weights = patch.entries[k] * window.outputChannels();
      operand(store, from, origin + patch.offsets[k], weights, firstChannel);
    }
    Kernels.enclosures((long) operands * window.outputsPerGroup())
        .enclose(layer.weights(), starts, in, operands, sums, window.outputsPerGroup());
    for (int k = 0; k < count; k++) {
      int channel = wanted.listed[k] / positions;
      finish(wanted.listed[k], layer.bias()[channel], channel - firstChannel);
    }
  }

  private void operand(int store, AffineForms from, int source, int weights, int firstColumn) {
    if (!from.isZero(source)) {
      starts[operands] = weights + firstColumn;
      in.centre[operands] = from.centre[source];
      in.radius[operands++] = writer.error(from, source);
      if (from.varies(source)) {
        writer.combination.list(store, source, weights);
      }
    }
  }

  private void finish(int neuron, double bias, int sum) {
    writer.begin(neuron, bias, 0);
    writer.out.centre[neuron] += sums.centre[sum];
    writer.out.remainder[neuron] += sums.radius[sum];
    writer.combination.open(neuron);
  }

  /** A convolution with narrow groups, tap by tap, so that each tap is one run. */
  void depthwise(int tensor, Layer.Convolution layer) {
    Window window = layer.window();
    Cells cells = writer.start(tensor, window.filterSize());
    for (int cell = 0; cell < cells.count; cell++) {
      depthwiseCell(layer, cells.members[cells.starts[cell]], wanted.list(cells, cell, writer));
      writer.combination.nextCell(false);
    }
  }

  private void depthwiseCell(Layer.Convolution layer, int position, int count) {
    Window window = layer.window();
    patch.moveTo(window, position);
    for (int k = 0; k < count; k++) {
      channels[k] = wanted.listed[k] / window.outputPositions();
      firstInputs[k] = patch.origin(channels[k] / window.outputsPerGroup());
      writer.begin(wanted.listed[k], layer.bias()[channels[k]], 0);
    }
    for (int t = 0; t < patch.count; t++) {
      int weights = patch.entries[t] * window.outputChannels();
      int offset = patch.offsets[t];
      for (int k = 0; k < count; k++) {
        double weight = layer.weights()[weights + channels[k]];
        writer.add(wanted.listed[k], weight, layer.input(), firstInputs[k] + offset);
      }
    }
  }
}
