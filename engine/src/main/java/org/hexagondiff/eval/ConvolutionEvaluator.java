package org.hexagondiff.eval;

import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Window;
import org.hexagondiff.kernel.Kernels;

/** A convolution, run a position at a time. */
final class ConvolutionEvaluator extends AffineEvaluator {
  private final Window window;
  private final double[] weights;
  private final double[] bias;
  private final int inputs;
  private final int outputs;
  private final int inputPositions;
  private final int positions;

  /** One row per output channel, of its taps with the input channels innermost. */
  private double[] filters = {};

  /** The input position that each tap reads for the present output position. */
  private final int[] sources;

  private final int[] rows;
  private final double[] factors;
  private final double[] sums;

  ConvolutionEvaluator(Layer.Convolution layer, boolean exactWeights) {
    super(layer, exactWeights);
    window = layer.window();
    weights = layer.weights();
    bias = layer.bias();
    inputs = window.inputsPerGroup();
    outputs = window.outputsPerGroup();
    inputPositions = window.inputPositions();
    positions = window.outputPositions();
    sources = new int[window.taps()];
    int longest = Math.max(sources.length * inputs, outputs);
    rows = new int[longest];
    factors = new double[longest];
    sums = new double[longest];
  }

  private void moveTo(int position) {
    for (int tap = 0; tap < sources.length; tap++) {
      sources[tap] = window.source(position, tap);
    }
  }

  @Override
  public void forward(double[][] values, double[] out) {
    for (int position = 0; position < positions; position++) {
      moveTo(position);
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

  /** Lists the non-zero inputs that the present position reads, each with its row of weights. */
  private int gather(double[] in, int group) {
    int stride = window.outputChannels();
    int count = 0;
    for (int tap = 0; tap < sources.length; tap++) {
      if (sources[tap] == Window.OUTSIDE) {
        continue;
      }
      int at = group * inputs * inputPositions + sources[tap];
      int row = window.weightIndex(tap, 0, group * outputs);
      for (int c = 0; c < inputs; c++) {
        double value = in[at + c * inputPositions];
        factors[count] = value;
        rows[count] = row + c * stride;
        count += Elementwise.countIfNonZero(value);
      }
    }
    return count;
  }

  @Override
  public void backward(double[][] values, double[] out, double[][] gradients, double softness) {
    int length = sources.length * inputs;
    if (filters.length == 0) {
      transpose(length);
    }
    for (int position = 0; position < positions; position++) {
      moveTo(position);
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
    for (int tap = 0; tap < sources.length; tap++) {
      if (sources[tap] != Window.OUTSIDE) {
        int at = group * inputs * inputPositions + sources[tap];
        for (int c = 0; c < inputs; c++) {
          in[at + c * inputPositions] += sums[tap * inputs + c];
        }
      }
    }
  }

  @Override
  void list(int neuron, Terms into) {
    int channel = neuron / positions;
    int firstInput = channel / outputs * inputs;
    moveTo(neuron % positions);
    into.begin(bias[channel]);
    for (int tap = 0; tap < sources.length; tap++) {
      int row = window.weightIndex(tap, 0, channel);
      for (int c = 0; sources[tap] != Window.OUTSIDE && c < inputs; c++) {
        into.add(
            (firstInput + c) * inputPositions + sources[tap],
            weights[row + c * window.outputChannels()]);
      }
    }
  }
}
