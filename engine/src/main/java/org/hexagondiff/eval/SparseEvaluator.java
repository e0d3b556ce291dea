package org.hexagondiff.eval;

import org.hexagondiff.graph.Layer;

/** A layer that lists each neuron's terms. */
final class SparseEvaluator extends AffineEvaluator {
  private final int[] starts;
  private final int[] columns;
  private final double[] weights;
  private final double[] bias;

  /** The terms of each neuron if all have as many, or else 0. Loops over one or two are costly. */
  private final int width;

  /** Whether each neuron reads the one in its own place, as a clip or a scale does. */
  private final boolean diagonal;

  SparseEvaluator(Layer.Sparse layer, boolean exactWeights) {
    super(layer, exactWeights);
    starts = layer.starts();
    columns = layer.columns();
    weights = layer.weights();
    bias = layer.bias();
    int longest = layer.longestRow();
    width = (long) longest * bias.length == starts[bias.length] ? longest : 0;
    boolean inPlace = width == 1;
    for (int j = 0; inPlace && j < bias.length; j++) {
      inPlace = columns[j] == j;
    }
    diagonal = inPlace;
  }

  @Override
  public void forward(double[][] values, double[] out) {
    double[] in = values[input];
    if (diagonal) {
      for (int j = 0; j < out.length; j++) {
        out[j] = bias[j] + in[j] * weights[j];
      }
    } else if (width == 1) {
      for (int j = 0; j < out.length; j++) {
        out[j] = bias[j] + in[columns[j]] * weights[j];
      }
    } else if (width == 2) {
      for (int j = 0, k = 0; j < out.length; j++, k += 2) {
        out[j] = bias[j] + in[columns[k]] * weights[k] + in[columns[k + 1]] * weights[k + 1];
      }
    } else {
      addTerms(in, out);
    }
  }

  private void addTerms(double[] in, double[] out) {
    for (int j = 0; j < out.length; j++) {
      double sum = bias[j];
      for (int k = starts[j]; k < starts[j + 1]; k++) {
        sum += in[columns[k]] * weights[k];
      }
      out[j] = sum;
    }
  }

  @Override
  public void backward(double[][] values, double[] out, double[][] gradients, double softness) {
    double[] in = gradients[input];
    for (int j = 0; j < out.length; j++) {
      for (int k = starts[j]; k < starts[j + 1]; k++) {
        in[columns[k]] += out[j] * weights[k];
      }
    }
  }
}
