package org.hexagondiff.graph;

/**
 * One primitive step of a graph. Tensors are flat, and each is named by the index of the layer that
 * computes it. Nobody writes to a layer's arrays once it is built.
 *
 * <p>A weight or bias is finite and within {@link #WEIGHT_ROUNDINGS} double roundings of the real
 * number that the model means, relative to itself. So a quotient is fine, and a rounded sum that
 * may cancel is not: that takes two layers.
 */
@SuppressWarnings("ArrayRecordComponent") // Flat arrays are the point; layers are never map keys.
public sealed interface Layer {
  int WEIGHT_ROUNDINGS = 8;

  /** The number of neurons computed. */
  int size();

  /** The tensors read, in a fresh array. */
  int[] inputs();

  /** The same layer reading tensor {@code renamed[t]} wherever this one reads {@code t}. */
  Layer rewired(int[] renamed);

  /** A layer that reads one tensor. */
  sealed interface Unary extends Layer {
    int input();

    @Override
    default int[] inputs() {
      return new int[] {input()};
    }
  }

  /** The network's input: always tensor 0. */
  record Input(int size) implements Layer {
    @Override
    public int[] inputs() {
      return new int[0];
    }

    @Override
    public Layer rewired(int[] renamed) {
      return this;
    }
  }

  /** {@code out[j] = bias[j] + sum in[i] * weights[i * size + j]}. */
  record Dense(int input, double[] weights, double[] bias) implements Unary {
    @Override
    public int size() {
      return bias.length;
    }

    public int inputSize() {
      return weights.length / bias.length;
    }

    @Override
    public Layer rewired(int[] renamed) {
      return new Dense(renamed[input], weights, bias);
    }
  }

  /**
   * A convolution with one bias per output channel; {@link Window#weightIndex} orders the weights.
   */
  record Convolution(int input, Window window, double[] weights, double[] bias) implements Unary {
    @Override
    public int size() {
      return window.outputChannels() * window.outputPositions();
    }

    @Override
    public Layer rewired(int[] renamed) {
      return new Convolution(renamed[input], window, weights, bias);
    }
  }

  /**
   * {@code out[j] = bias[j] + sum in[columns[k]] * weights[k]} for {@code starts[j] <= k < starts[j
   * + 1]}. Scaling, shifting, averaging, padding and every rearrangement take this form.
   */
  record Sparse(int input, int[] starts, int[] columns, double[] weights, double[] bias)
      implements Unary {
    @Override
    public int size() {
      return bias.length;
    }

    @Override
    public Layer rewired(int[] renamed) {
      return new Sparse(renamed[input], starts, columns, weights, bias);
    }
  }

  /** The sum of two tensors of one size, which may be the same tensor. */
  record Sum(int left, int right, int size) implements Layer {
    @Override
    public int[] inputs() {
      return new int[] {left, right};
    }

    @Override
    public Layer rewired(int[] renamed) {
      return new Sum(renamed[left], renamed[right], size);
    }
  }

  /** One function applied to each neuron. */
  record Nonlinear(int input, int size, Activation activation) implements Unary {
    @Override
    public Layer rewired(int[] renamed) {
      return new Nonlinear(renamed[input], size, activation);
    }
  }

  /** Each neuron rounded to the nearest multiple of its exact, positive step; ties go to even. */
  record Quantize(int input, double[] steps) implements Unary {
    @Override
    public int size() {
      return steps.length;
    }

    @Override
    public Layer rewired(int[] renamed) {
      return new Quantize(renamed[input], steps);
    }
  }

  /** Each neuron rounded to the nearest float16, which is infinite from 65520 on. */
  record Half(int input, int size) implements Unary {
    @Override
    public Layer rewired(int[] renamed) {
      return new Half(renamed[input], size);
    }
  }
}
