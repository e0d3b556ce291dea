package org.hexagondiff.eval;

import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Patch;
import org.hexagondiff.graph.Window;
import org.hexagondiff.kernel.Kernels;

/** A convolution, run a position at a time. */
final class ConvolutionEvaluator extends AffineEvaluator {
  private final Window window;
  private final double[] weights;
  private final double[] bias;

  private final int outputs;

  private final int positions;

  /** One row per output channel, of its taps with the input channels innermost. */
  private double[] filters = {};

  private final Patch patch = new Patch();
  private final int[] rows;
  private final double[] factors;
  private final double[] sums;

  ConvolutionEvaluator(Layer.Convolution layer, boolean exactWeights) {
    super(layer, exactWeights);
    window = layer.window();
    weights = layer.weights();
    bias = layer.bias();

    outputs = window.outputsPerGroup();

    positions = window.outputPositions();

    int longest = Math.max(window.filterSize(), outputs);
    rows = new int[longest];
    factors = new double[longest];
    sums = new double[longest];
  }

  @Override
  public void forward(double[][] values, double[] out) {
    for (int position = 0; position < positions; position++) {
      patch.moveTo(window, position);
      for (int group = 0; group < window.groups(); group++) {
        int first = group * outputs;
        int count = gather(values[input], group);
        Kernels.matvec().combine(weights, rows, count, outputs, factors, sums);
        for (int c = 0; c < outputs; c++) {
          out[(first + c) * positions + position] = bias[first + c] + sums[c];
        }
      }
    }
  }

  @Override
  public void imitate(double[][] values, Float32Run run, double[] out) {
    for (int position = 0; position < positions; position++) {
      patch.moveTo(window, position);
      for (int group = 0; group < window.groups(); group++) {
        int first = group * outputs;
        float[] own = run.sums(layer, rows, factors, gather(values[input], group), first, outputs);
        for (int c = 0; c < outputs; c++) {
          out[(first + c) * positions + position] = own[c];
        }
      }
    }
  }

  /** Lists the non-zero inputs that the present position reads, each with its row of weights. */
  private int gather(double[] in, int group) {
    int stride = window.outputChannels();
    int count = 0;
    for (int k = 0, origin = patch.origin(group); k < patch.count; k++) {
      double value = in[origin + patch.offsets[k]];
      factors[count] = value;
      rows[count] = patch.entries[k] * stride + group * outputs;
      count += Elementwise.countIfNonZero(value);
    }
    return count;
  }

  @Override
  public void backward(double[][] values, double[] out, double[][] gradients, double softness) {
    int length = window.filterSize();
    if (filters.length == 0) {
      transpose(length);
    }
    for (int position = 0; position < positions; position++) {
      patch.moveTo(window, position);
      for (int group = 0; group < window.groups(); group++) {
        int count = 0;
        for (int c = group * outputs; c < (group + 1) * outputs; c++) {
          double value = out[c * positions + position];
          factors[count] = value;
          rows[count] = c * length;
          count += Elementwise.countIfNonZero(value);
        }
        if (count > 0) {
          Kernels.matvec().combine(filters, rows, count, length, factors, sums);
          scatter(gradients[input], group);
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

  private void scatter(double[] in, int group) {
    for (int k = 0, origin = patch.origin(group); k < patch.count; k++) {
      in[origin + patch.offsets[k]] += sums[patch.entries[k]];
    }
  }
}
