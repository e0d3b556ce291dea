package org.hexagondiff.bound.op;

import java.util.Arrays;
import org.hexagondiff.bound.rows.Range;
import org.hexagondiff.bound.rows.Strips;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Window;
import org.hexagondiff.kernel.Kernels;
import org.hexagondiff.kernel.product.Products;

/**
 * Takes strips back through a convolution with one filter for each channel. A neuron has so few
 * readers that finding them would cost more than its sum, so all channels share one list of them.
 */
final class DepthwiseRows {
  /** The input positions that are read, and where the readers of each start. */
  private final int[] positions;

  private final int[] starts;
  private int listed;

  /** Each reader's output position, and its weight in the first channel. */
  private int[] outputs = {};

  private int[] weights = {};

  private final int[] channel = new int[1];
  private final Operands operands;

  DepthwiseRows(int widest, Operands operands) {
    this.operands = operands;
    positions = new int[widest];
    starts = new int[widest + 1];
  }

  static boolean takes(Window window) {
    return window.groups() > 1 && window.inputsPerGroup() == 1 && window.outputsPerGroup() == 1;
  }

  /** Lists the readers within a rectangle of outputs, from runs of one output each. */
  void list(Window window, Readers rows, int top, Readers columns, int left) {
    listed = 0;
    int count = 0;
    for (int i = 0; i <= rows.last - rows.first; i++) {
      for (int j = 0; j <= columns.last - columns.first; j++) {
        if (outputs.length < count + window.taps()) {
          outputs = Arrays.copyOf(outputs, 2 * (count + window.taps()));
          weights = Arrays.copyOf(weights, outputs.length);
        }
        for (int r = rows.starts[i]; r < rows.starts[i + 1]; r += Readers.RUN) {
          for (int c = columns.starts[j]; c < columns.starts[j + 1]; c += Readers.RUN) {
            int tap = rows.runs[r + 2] * window.columns().taps() + columns.runs[c + 2];
            outputs[count] =
                (top + rows.runs[r]) * window.columns().output() + left + columns.runs[c];
            weights[count++] = tap * window.outputChannels();
          }
        }
        positions[listed] = (rows.first + i) * window.columns().input() + columns.first + j;
        starts[++listed] = count;
      }
    }
  }

  /** Moves a tensor's coefficients to its inputs, and returns how many strips met a weight. */
  long backward(Strips strips, int tensor, Layer.Convolution layer, Range source) {
    long work = 0;
    for (int c = 0; c < layer.window().groups(); c++) {
      work += backward(strips, strips.at[tensor], layer, source, c);
    }
    return work;
  }

  private int backward(Strips strips, int[] at, Layer.Convolution layer, Range source, int c) {
    Products kernel = Kernels.products();
    int[] inner = operands.inner();
    int[] sources = operands.sources();
    int firstInput = c * layer.window().inputPositions();
    int firstOutput = c * layer.window().outputPositions();
    channel[0] = c;
    int work = 0;
    for (int p = 0; p < listed; p++) {
      int neuron = firstInput + positions[p];
      if (source.isZero(neuron)) {
        continue;
      }
      int count = 0;
      for (int k = starts[p]; k < starts[p + 1]; k++) {
        int start = at[firstOutput + outputs[k]];
        // Dead neurons come at random, so this writes always and counts without a branch.
        sources[count] = start;
        inner[count] = weights[k];
        count += -start >>> 31;
      }
      if (count > 0) {
        int sum = strips.allocate(1);
        kernel.multiply(
            layer.weights(), channel, 1, inner, sources, count, strips.data, sum, strips.lanes);
        strips.give(layer.input(), neuron, sum);
        work += count;
      }
    }
    return work;
  }
}
