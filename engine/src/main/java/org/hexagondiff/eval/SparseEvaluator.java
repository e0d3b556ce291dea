package org.hexagondiff.eval;

import org.hexagondiff.graph.Layer;

/** A layer that lists each neuron's terms. */
final class SparseEvaluator extends AffineEvaluator {
  private final int[] starts;
  private final int[] columns;
  private final double[] weights;
  private final double[] bias;

  SparseEvaluator(Layer.Sparse layer, boolean exactWeights) {
    super(layer, exactWeights);
    starts = layer.starts();
    columns = layer.columns();
    weights = layer.weights();
    bias = layer.bias();
  }

  @Override
  public void forward(double[][] values, double[] out) {
    double[] in = values[input];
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
