package org.hexagondiff.eval;

import java.util.Arrays;
import java.util.BitSet;
import org.hexagondiff.graph.Layer;

/** The softmax of each group of neurons. */
record SoftmaxEvaluator(Layer.Softmax layer, int tensor) implements LayerEvaluator {
  /** Covers the one ulp that {@link Math#exp} may be off by, and the product with this. */
  private static final double EXP_ERROR = 0x1p-50;

  @Override
  public void forward(double[][] values, double[] out) {
    double[] in = values[layer.input()];
    int[] starts = layer.starts();
    for (int group = 0; group + 1 < starts.length; group++) {
      normalise(in, starts[group], starts[group + 1], out);
    }
  }

  private static void normalise(double[] in, int from, int to, double[] out) {
    double highest = Double.NEGATIVE_INFINITY;
    for (int j = from; j < to; j++) {
      highest = Math.max(highest, in[j]);
    }
    double sum = 0;
    for (int j = from; j < to; j++) {
      out[j] = Math.exp(in[j] - highest);
      sum += out[j];
    }
    for (int j = from; j < to; j++) {
      out[j] /= sum;
    }
  }

  @Override
  public void recall(BitSet tensors) {
    tensors.set(tensor);
  }

  @Override
  public void backward(double[][] values, double[] out, double[][] gradients, double softness) {
    double[] shares = values[tensor];
    double[] in = gradients[layer.input()];
    int[] starts = layer.starts();
    for (int group = 0; group + 1 < starts.length; group++) {
      double mean = 0;
      for (int j = starts[group]; j < starts[group + 1]; j++) {
        mean += shares[j] * out[j];
      }
      for (int j = starts[group]; j < starts[group + 1]; j++) {
        in[j] += shares[j] * (out[j] - mean);
      }
    }
  }

  /** A share is one over the sum of {@code exp(other - own)}, which no huge mask disturbs. */
  @Override
  public void enclose(Enclosure[] tensors, Enclosure out, int neuron) {
    Enclosure in = tensors[layer.input()];
    int[] starts = layer.starts();
    int found = Arrays.binarySearch(starts, neuron);
    int group = found >= 0 ? found : -found - 2;
    double least = 1;
    double most = 1;
    for (int j = starts[group]; j < starts[group + 1]; j++) {
      if (j != neuron) {
        double low = Math.exp(Math.nextDown(in.lower(j) - in.upper(neuron)));
        double high = Math.exp(Math.nextUp(in.upper(j) - in.lower(neuron)));
        least = Math.nextDown(least + low * (1 - EXP_ERROR));
        most = Math.nextUp(most + high * (1 + EXP_ERROR));
      }
    }
    double lower = most == 1 ? 1 : Math.max(0, Math.nextDown(1 / most));
    double upper = Math.min(1, Math.nextUp(1 / least));
    out.values()[neuron] = 0.5 * lower + 0.5 * upper;
    out.errors()[neuron] = in.isFinite(neuron) ? Roundoff.widen(upper - lower, 1) : Double.NaN;
  }

  @Override
  public boolean jumps() {
    return false;
  }
}
