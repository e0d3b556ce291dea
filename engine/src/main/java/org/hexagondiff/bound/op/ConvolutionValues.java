package org.hexagondiff.bound.op;

import org.hexagondiff.bound.rows.Strips;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Patch;
import org.hexagondiff.graph.Window;

/**
 * Takes values forward through a convolution, as one small product per position. Only the positions
 * in the strips' receptive field are visited.
 */
final class ConvolutionValues {
  private final Operands operands;
  private final int[] outputs;
  private final boolean[] listed;
  private final Patch patch = new Patch();

  ConvolutionValues(int widest, Operands operands) {
    this.operands = operands;
    outputs = new int[widest];
    listed = new boolean[widest];
  }

  /** Computes, less their bias, the values of those outputs that have coefficients. */
  void forward(Strips coefficients, Strips values, int tensor, Layer.Convolution layer) {
    Window window = layer.window();
    int reached = listOutputs(coefficients, tensor, window);
    int channels = window.outputsPerGroup();
    int positions = window.outputPositions();
    for (int p = 0; p < reached; p++) {
      patch.moveTo(window, outputs[p]);
      for (int group = 0; group < window.groups(); group++) {
        int outers = 0;
        for (int channel = group * channels; channel < (group + 1) * channels; channel++) {
          int neuron = channel * positions + outputs[p];
          if (coefficients.at[tensor][neuron] != Strips.ABSENT) {
            operands.takers()[outers] = neuron;
            operands.outer()[outers++] = channel;
          }
        }
        int inners = outers == 0 ? 0 : gather(values.at[layer.input()], window, group);
        if (inners > 0) {
          operands.give(values, tensor, layer.weights(), outers, inners);
        }
      }
    }
  }

  private int listOutputs(Strips strips, int tensor, Window window) {
    int positions = window.outputPositions();
    if (strips.counts[tensor] > positions * window.outputChannels() / 4) {
      for (int position = 0; position < positions; position++) {
        outputs[position] = position;
      }
      return positions;
    }
    int count = 0;
    for (int k = 0; k < strips.counts[tensor]; k++) {
      int position = strips.neurons[tensor][k] % positions;
      if (!listed[position]) {
        listed[position] = true;
        outputs[count++] = position;
      }
    }
    for (int p = 0; p < count; p++) {
      listed[outputs[p]] = false;
    }
    return count;
  }

  /** Lists the strips of the inputs that the patch reads, each with its weight. */
  private int gather(int[] at, Window window, int group) {
    int count = 0;
    for (int k = 0, origin = patch.origin(group); k < patch.count; k++) {
      int start = at[origin + patch.offsets[k]];
      // Dead neurons come at random, so this writes always and counts without a branch.
      operands.sources()[count] = start;
      operands.inner()[count] = patch.entries[k] * window.outputChannels();
      count += -start >>> 31;
    }
    return count;
  }
}
