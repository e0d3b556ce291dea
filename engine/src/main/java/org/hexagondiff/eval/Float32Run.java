package org.hexagondiff.eval;

import java.util.SplittableRandom;
import org.hexagondiff.graph.Float16;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Terms;

/** The choices that one float32 runtime might make. The runs take turns at each of them. */
final class Float32Run {
  static final int COUNT = 4;

  /** Fused integer kernels reach a quantiser by other roundings, about this far away. */
  private static final double DITHER = 0x1p-21;

  private final int number;
  private final SplittableRandom random;
  private float[] sums = {};

  Float32Run(int number) {
    this.number = number;
    random = new SplittableRandom(number);
  }

  /** A sum of weighted inputs, in this run's order. */
  float sum(Terms terms, double[] in) {
    boolean biasFirst = number % 2 == 0;
    int from = terms.count * number / COUNT;
    float sum = biasFirst ? (float) terms.bias : 0;
    for (int n = 0; n < terms.count; n++) {
      int k = from + n < terms.count ? from + n : from + n - terms.count;
      sum += (float) terms.weights[k] * (float) in[terms.columns[k]];
    }
    return biasFirst ? sum : sum + (float) terms.bias;
  }

  /**
   * The same for many neurons at once, whose weights on input {@code k} lie side by side from
   * {@code rows[k]} on, and whose biases from {@code first} on. The array is reused.
   */
  float[] sums(Layer.Affine layer, int[] rows, double[] inputs, int count, int first, int neurons) {
    double[] weights = layer.weights();
    double[] bias = layer.bias();
    sums = sums.length < neurons ? new float[neurons] : sums;
    float[] out = sums;
    boolean biasFirst = number % 2 == 0;
    for (int j = 0; j < neurons; j++) {
      out[j] = biasFirst ? (float) bias[first + j] : 0;
    }
    for (int n = 0, k = count * number / COUNT; n < count; n++, k = k + 1 < count ? k + 1 : 0) {
      float input = (float) inputs[k];
      int row = rows[k];
      for (int j = 0; j < neurons; j++) {
        out[j] += (float) weights[row + j] * input;
      }
    }
    for (int j = 0; !biasFirst && j < neurons; j++) {
      out[j] += (float) bias[first + j];
    }
    return out;
  }

  /** The integer to which a quantiser rounds a quotient. */
  double level(double quotient) {
    return Math.rint(quotient * (1 + (number == 0 ? 0 : random.nextDouble(-DITHER, DITHER))));
  }

  /** A float16 tensor's value. On a CPU, onnxruntime keeps float32 between float16 operators. */
  double half(double value) {
    return number % 2 == 0 ? Float16.round(value) : value;
  }
}
