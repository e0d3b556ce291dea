package org.hexagondiff.graph.eval;

import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Window;
import org.hexagondiff.kernel.Kernels;

/** Runs one convolution forward and backward, a position at a time. For one thread. */
final class Convolver {

  private final Window window;
  private final double[] weights;
  private final double[] bias;

  /** One row per output channel, of its taps with the input channels innermost. */
  private double[] filters = {};

  private final int[] rows;
  private final double[] factors;
  private final double[] sums;

  Convolver(Layer.Convolution layer) {

    window = layer.window();
    weights = layer.weights();
    bias = layer.bias();
    int longest = Math.max(window.taps() * window.inputsPerGroup(), window.outputsPerGroup());
    rows = new int[longest];
    factors = new double[longest];
    sums = new double[longest];
  }

  void forward(double[] in, double[] out) {
    int outputs = window.outputsPerGroup();
    int positions = window.outputPositions();
    int width = window.columns().output();
    for (int group = 0; group < window.groups(); group++) {
      int first = group * outputs;
      for (int position = 0; position < positions; position++) {
        int count = gather(in, group, position / width, position % width);
        Kernels.matvec().combine(weights, rows, count, outputs, factors, sums);
        for (int c = 0; c < outputs; c++) {
          out[(first + c) * positions + position] = bias[first + c] + sums[c];
        }
      }
    }
  }

  /** Lists the non-zero inputs that one position reads, each with its row of weights. */
  private int gather(double[] in, int group, int y, int x) {
    int inputs = window.inputsPerGroup();
    int positions = window.inputPositions();
    int stride = window.outputChannels();
    int firstOutput = group * window.outputsPerGroup();
    Window.Axis down = window.rows();
    Window.Axis across = window.columns();
    int count = 0;
    for (int dy = 0; dy < down.taps(); dy++) {
      int sourceY = down.source(y, dy);
      if (sourceY < 0 || sourceY >= down.input()) {
        continue;
      }
      for (int dx = 0; dx < across.taps(); dx++) {
        int sourceX = across.source(x, dx);
        if (sourceX < 0 || sourceX >= across.input()) {
          continue;
        }
        int at = group * inputs * positions + sourceY * across.input() + sourceX;
        int row = window.weightIndex(dy * across.taps() + dx, 0, firstOutput);
        for (int c = 0; c < inputs; c++) {
          double value = in[at + c * positions];
          factors[count] = value;
          rows[count] = row + c * stride;
          count += Evaluator.countIfNonZero(value);
        }
      }
    }
    return count;
  }

  /** Adds the gradient that {@code out} induces to {@code in}. */
  void backward(double[] out, double[] in) {
    int outputs = window.outputsPerGroup();
    int positions = window.outputPositions();
    int width = window.columns().output();
    int length = window.taps() * window.inputsPerGroup();
    if (filters.length == 0) {
      transpose(length);
    }
    for (int group = 0; group < window.groups(); group++) {
      for (int position = 0; position < positions; position++) {
        int count = 0;
        for (int c = group * outputs; c < (group + 1) * outputs; c++) {
          double value = out[c * positions + position];
          factors[count] = value;
          rows[count] = c * length;
          count += Evaluator.countIfNonZero(value);
        }
        if (count > 0) {
          Kernels.matvec().combine(filters, rows, count, length, factors, sums);
          scatter(in, group, position / width, position % width);
        }
      }
    }
  }

  private void transpose(int length) {
    int channels = window.outputChannels();
    filters = new double[weights.length];
    for (int k = 0; k < length; k++) {
      for (int c = 0; c < channels; c++) {
        filters[c * length + k] = weights[k * channels + c];
      }
    }
  }

  private void scatter(double[] in, int group, int y, int x) {
    int inputs = window.inputsPerGroup();
    int positions = window.inputPositions();
    Window.Axis down = window.rows();
    Window.Axis across = window.columns();
    for (int dy = 0; dy < down.taps(); dy++) {
      int sourceY = down.source(y, dy);
      if (sourceY < 0 || sourceY >= down.input()) {
        continue;
      }
      for (int dx = 0; dx < across.taps(); dx++) {
        int sourceX = across.source(x, dx);
        if (sourceX < 0 || sourceX >= across.input()) {
          continue;
        }
        int at = group * inputs * positions + sourceY * across.input() + sourceX;
        int from = (dy * across.taps() + dx) * inputs;
        for (int c = 0; c < inputs; c++) {
          in[at + c * positions] += sums[from + c];
        }
      }
    }
  }
}
