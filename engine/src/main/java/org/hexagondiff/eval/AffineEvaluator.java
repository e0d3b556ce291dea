package org.hexagondiff.eval;

import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Terms;

/** A layer whose neurons are weighted sums of one tensor. */
abstract class AffineEvaluator implements LayerEvaluator {
  private static final double WEIGHT_ERROR = (Layer.WEIGHT_ROUNDINGS + 1) * 0x1p-53;

  final int input;
  final Layer.Affine layer;
  private final double weightError;
  private final Terms terms = new Terms();

  /** The largest sum of a neuron's weights' sizes, once measured. */
  private double gain = Double.NaN;

  private double largestBias;
  private int longest;

  AffineEvaluator(Layer.Affine layer, boolean exactWeights) {
    input = layer.input();
    this.layer = layer;
    weightError = exactWeights ? 0 : WEIGHT_ERROR;
  }

  @Override
  public final void enclose(Enclosure[] tensors, Enclosure out, int neuron) {
    layer.list(neuron, terms);
    double[] values = tensors[input].values();
    double[] errors = tensors[input].errors();
    double sum = terms.bias;
    double magnitude = Math.abs(sum);
    double error = 0;
    for (int k = 0; k < terms.count; k++) {
      double weight = terms.weights[k];
      double value = values[terms.columns[k]];
      double product = weight * value;
      error +=
          Roundoff.times(Math.abs(weight), errors[terms.columns[k]])
              + Roundoff.ofProduct(weight, value)
              + Roundoff.ofSum(sum, product);
      magnitude += Roundoff.times(Math.abs(weight), Math.abs(value));
      sum += product;
    }
    out.values()[neuron] = sum;
    out.errors()[neuron] =
        Roundoff.widen(
            error + Roundoff.times(weightError, magnitude), terms.count + Layer.WEIGHT_ROUNDINGS);
  }

  /**
   * How far a sum of so many terms and a bias may be off, in any order, as a share of the sum of
   * their sizes.
   */
  final double errorShare(int count) {
    return weightError + (count + 2) * 0x1p-52;
  }

  /** The part of that error that is due to the bias, and to products that underflow. */
  static double errorFloor(double share, double bias) {
    return share * Math.abs(bias) + Double.MIN_NORMAL;
  }

  /** Covers the rounding of errors that are sums of so many terms, and marks each overflow. */
  static Enclosure widened(Enclosure out, int count) {
    double factor = Roundoff.widen(1, count + Layer.WEIGHT_ROUNDINGS);
    double[] values = out.values();
    double[] errors = out.errors();
    for (int j = 0; j < errors.length; j++) {
      // Zero times an infinity is NaN.
      errors[j] = errors[j] * factor + 0 * (2 * (Math.abs(values[j]) + errors[j]));
    }
    return out;
  }

  @Override
  public final Drift drift(double[][] values, double[] out, Drift[] drifts) {
    if (Double.isNaN(gain)) {
      measure();
    }
    Drift in = drifts[input];
    double reach = Roundoff.widen(Roundoff.times(gain, in.size()) + largestBias, longest);
    double own = Roundoff.times(errorShare(longest), reach);
    return new Drift(reach, Roundoff.widen(Roundoff.times(gain, in.error()) + own, longest));
  }

  private void measure() {
    gain = 0;
    for (int j = 0; j < layer.size(); j++) {
      layer.list(j, terms);
      double sum = 0;
      for (int k = 0; k < terms.count; k++) {
        sum += Math.abs(terms.weights[k]);
      }
      gain = Math.max(gain, sum);
      largestBias = Math.max(largestBias, Math.abs(terms.bias));
      longest = Math.max(longest, terms.count + Layer.WEIGHT_ROUNDINGS);
    }
  }

  @Override
  public void imitate(double[][] values, Float32Run run, double[] out) {
    for (int j = 0; j < out.length; j++) {
      layer.list(j, terms);
      out[j] = run.sum(terms, values[input]);
    }
  }

  @Override
  public final boolean jumps() {
    return false;
  }
}
