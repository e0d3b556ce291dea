package org.hexagondiff.bound.op;

import org.hexagondiff.bound.rows.Range;
import org.hexagondiff.bound.rows.Strips;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Window;

/**
 * Takes strips back through a convolution, as one small product per input position. Only the
 * rectangle around the strips' receptive field is visited.
 */
final class ConvolutionRows {
  private final Readers rows = new Readers();
  private final Readers columns = new Readers();
  private final DepthwiseRows depthwise;
  private final Operands operands;

  /** The rectangle of outputs that have strips. */
  private int top;

  private int bottom;
  private int left;
  private int right;

  /** Its strips, position by position, so that the readers in one row of taps are adjacent. */
  private final int[] offsets;

  private final int[] strip;

  /** A strip's weight, less a term that is the same for a whole run of columns. */
  private final int[] weight;

  ConvolutionRows(int widest, Operands operands) {
    this.operands = operands;
    depthwise = new DepthwiseRows(widest, operands);
    offsets = new int[widest + 1];
    strip = new int[widest + 1];
    weight = new int[widest + 1];
  }

  /** Moves a tensor's coefficients to its inputs, and returns how many strips met a weight. */
  long backward(Strips strips, int tensor, Layer.Convolution layer, Range source) {
    Window window = layer.window();
    enclose(strips, tensor, window);
    rows.list(window.rows(), top, bottom, false);
    if (DepthwiseRows.takes(window)) {
      columns.list(window.columns(), left, right, false);
      depthwise.list(window, rows, top, columns, left);
      return depthwise.backward(strips, tensor, layer, source);
    }
    columns.list(window.columns(), left, right, window.columns().dilation() == 1);
    long work = 0;
    for (int group = 0; group < window.groups(); group++) {
      index(strips.at[tensor], window, group);
      for (int row = rows.first; row <= rows.last; row++) {
        for (int column = columns.first; column <= columns.last; column++) {
          int inners = gather(window, row - rows.first, column - columns.first);
          int position = row * window.columns().input() + column;
          int outers = inners == 0 ? 0 : listLive(source, window, group, position);
          if (outers > 0) {
            operands.give(strips, layer.input(), layer.weights(), outers, inners);
            work += (long) outers * inners;
          }
        }
      }
    }
    return work;
  }

  private void enclose(Strips strips, int tensor, Window window) {
    int positions = window.outputPositions();
    int width = window.columns().output();
    int[] neurons = strips.neurons[tensor];
    int least = positions;
    int most = 0;
    int leftmost = width;
    int rightmost = 0;
    for (int k = 0, count = strips.counts[tensor]; k < count; k++) {
      int position = neurons[k] % positions;
      int column = position % width;
      least = Math.min(least, position);
      most = Math.max(most, position);
      leftmost = Math.min(leftmost, column);
      rightmost = Math.max(rightmost, column);
    }
    top = least / width;
    bottom = most / width;
    left = leftmost;
    right = rightmost;
  }

  private void index(int[] at, Window window, int group) {
    int channels = window.outputsPerGroup();
    int positions = window.outputPositions();
    int perColumn = window.columns().stride() * window.inputsPerGroup() * window.outputChannels();
    int count = 0;
    int cell = 0;
    for (int row = top; row <= bottom; row++) {
      for (int column = left; column <= right; column++) {
        int position = row * window.columns().output() + column;
        int shift = (column - left) * perColumn;
        for (int channel = group * channels; channel < (group + 1) * channels; channel++) {
          int start = at[channel * positions + position];
          // Dead neurons come at random, so this writes always and counts without a branch.
          strip[count] = start;
          weight[count] = channel - shift;
          count += -start >>> 31;
        }
        offsets[++cell] = count;
      }
    }
  }

  /** Lists the strips of the outputs that read an input position, each with its weight. */
  private int gather(Window window, int row, int column) {
    int perTap = window.inputsPerGroup() * window.outputChannels();
    int stride = window.columns().stride();
    int[] runs = columns.runs;
    int count = 0;
    for (int r = rows.starts[row]; r < rows.starts[row + 1]; r += Readers.RUN) {
      int cell = rows.runs[r] * (right - left + 1);
      int rowTaps = rows.runs[r + 2] * window.columns().taps();
      for (int c = columns.starts[column]; c < columns.starts[column + 1]; c += Readers.RUN) {
        int base = (rowTaps + runs[c + 2] + runs[c] * stride) * perTap;
        for (int k = offsets[cell + runs[c]], end = offsets[cell + runs[c + 1]]; k < end; k++) {
          operands.sources()[count] = strip[k];
          operands.inner()[count++] = weight[k] + base;
        }
      }
    }
    return count;
  }

  private int listLive(Range source, Window window, int group, int position) {
    int channels = window.inputsPerGroup();
    int positions = window.inputPositions();
    int count = 0;
    for (int c = 0; c < channels; c++) {
      int neuron = (group * channels + c) * positions + position;
      operands.takers()[count] = neuron;
      operands.outer()[count] = c * window.outputChannels();
      count += source.isZero(neuron) ? 0 : 1;
    }
    return count;
  }
}
