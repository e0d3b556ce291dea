package org.hexagondiff.eval;

import java.util.Arrays;
import java.util.SplittableRandom;
import org.hexagondiff.graph.Float16;
import org.hexagondiff.graph.Terms;
import org.hexagondiff.kernel.Kernels;
import org.hexagondiff.kernel.matvec.Filters;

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

  boolean addsBiasFirst() {
    return number % 2 == 0;
  }

  /** Where this run starts a sum of so many terms. It goes round from there. */
  int firstTerm(int count) {
    return (int) ((long) count * number / COUNT);
  }

  /** A sum of weighted inputs, in this run's order. */
  float sum(Terms terms, double[] in) {
    boolean biasFirst = addsBiasFirst();
    int from = firstTerm(terms.count);
    float sum = biasFirst ? (float) terms.bias : 0;
    for (int n = 0; n < terms.count; n++) {
      int k = from + n < terms.count ? from + n : from + n - terms.count;
      sum += (float) terms.weights[k] * (float) in[terms.columns[k]];
    }
    return biasFirst ? sum : sum + (float) terms.bias;
  }

  /**
   * The same for all neurons of a layer, whose weights on input {@code k} lie side by side from
   * {@code rows[k]} on. The array is reused.
   */
  float[] sums(double[] weights, double[] bias, int[] rows, double[] inputs, int count) {
    int neurons = bias.length;
    sums = sums.length < neurons ? new float[neurons] : sums;
    float[] out = sums;
    boolean biasFirst = addsBiasFirst();
    for (int j = 0; j < neurons; j++) {
      out[j] = biasFirst ? (float) bias[j] : 0;
    }
    for (int n = 0, k = firstTerm(count); n < count; n++, k = k + 1 < count ? k + 1 : 0) {
      float input = (float) inputs[k];
      int row = rows[k];
      for (int j = 0; j < neurons; j++) {
        out[j] += (float) weights[row + j] * input;
      }
    }
    for (int j = 0; !biasFirst && j < neurons; j++) {
      out[j] += (float) bias[j];
    }
    return out;
  }

  /** The same through the vector kernel, for a layer that is worth a copy in float32. */
  float[] sums(Narrowed layer, int[] rows, double[] inputs, int count) {
    int from = firstTerm(count);
    for (int n = 0; n < count; n++) {
      int k = from + n < count ? from + n : from + n - count;
      layer.factors[n * Filters.ROWS] = (float) inputs[k];
      layer.rows[n] = rows[k];
    }
    float[] out = layer.sums;
    Arrays.fill(out, 0);
    System.arraycopy(layer.bias, 0, out, 0, addsBiasFirst() ? layer.bias.length : 0);
    Kernels.filters((long) count * layer.bias.length)
        .apply(layer.factors, 1, count, layer.weights, layer.rows, 0, out, 0, layer.bias.length);
    for (int j = 0; !addsBiasFirst() && j < layer.bias.length; j++) {
      out[j] += layer.bias[j];
    }
    return out;
  }

  /** A dense layer's numbers in float32, with the room that {@link Filters} needs. */
  static final class Narrowed {
    private final float[] weights;
    private final float[] bias;
    private final float[] factors;
    private final int[] rows;
    private final float[] sums;

    Narrowed(double[] weights, double[] bias, int inputs) {
      this.weights = narrowed(weights, Filters.POSITIONS);
      this.bias = narrowed(bias, 0);
      factors = new float[Filters.tile(inputs)];
      rows = new int[inputs];
      sums = new float[Filters.padded(bias.length)];
    }

    private static float[] narrowed(double[] numbers, int spare) {
      float[] floats = new float[numbers.length + spare];
      for (int k = 0; k < numbers.length; k++) {
        floats[k] = (float) numbers[k];
      }
      return floats;
    }
  }

  /** The integer to which a quantiser rounds a quotient. Some run takes a tie each way. */
  double level(double quotient) {
    double dither =
        switch (number) {
          case 0 -> 0;
          case 1 -> DITHER;
          case 2 -> -DITHER;
          default -> random.nextDouble(-DITHER, DITHER);
        };
    return Math.rint(quotient * (1 + dither));
  }

  /** A float16 tensor's value. On a CPU, onnxruntime keeps float32 between float16 operators. */
  double half(double value) {
    return number % 2 == 0 ? Float16.round(value) : value;
  }
}
