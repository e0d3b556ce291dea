package org.hexagondiff.graph.eval;

import org.hexagondiff.graph.Layer;

/** A layer whose neurons are weighted sums of one tensor. */
abstract class AffineEvaluator implements LayerEvaluator {
  private static final double WEIGHT_ERROR = (Layer.WEIGHT_ROUNDINGS + 1) * 0x1p-53;

  final int input;
  private final double weightError;
  private final Terms terms = new Terms();

  AffineEvaluator(int input, boolean exactWeights) {
    this.input = input;
    weightError = exactWeights ? 0 : WEIGHT_ERROR;
  }

  abstract void list(int neuron, Terms into);

  @Override
  public final void enclose(Enclosure[] tensors, Enclosure out, int neuron) {
    list(neuron, terms);
    double[] values = tensors[input].values();
    double[] errors = tensors[input].errors();
    double sum = terms.bias;
    double size = Math.abs(sum);
    double error = 0;
    for (int k = 0; k < terms.count; k++) {
      double weight = terms.weights[k];
      double value = values[terms.columns[k]];
      double product = weight * value;
      error +=
          Roundoff.times(Math.abs(weight), errors[terms.columns[k]])
              + Roundoff.ofProduct(weight, value)
              + Roundoff.ofSum(sum, product);
      size += Roundoff.times(Math.abs(weight), Math.abs(value));
      sum += product;
    }
    out.values()[neuron] = sum;
    out.errors()[neuron] =
        Roundoff.widen(
            error + Roundoff.times(weightError, size), terms.count + Layer.WEIGHT_ROUNDINGS);
  }

  @Override
  public final void imitate(double[][] values, Float32Run run, double[] out) {
    for (int j = 0; j < out.length; j++) {
      list(j, terms);
      out[j] = run.sum(terms, values[input]);
    }
  }

  @Override
  public final boolean jumps() {
    return false;
  }
}
