package org.hexagondiff.graph;

/**
 * One primitive step of a graph. Tensors are stored flat, and each is named by the index of the
 * layer that computes it. Nobody writes to a layer's arrays once it is built.
 *
 * <p>A weight or bias is finite and within {@link #WEIGHT_ROUNDINGS} double roundings of the real
 * number that the model means, relative to itself. So a quotient is fine, and a rounded sum that
 * may cancel is not: that takes two layers.
 */
@SuppressWarnings("ArrayRecordComponent") // Flat arrays are the point; layers are never map keys.
public sealed interface Layer {
  int WEIGHT_ROUNDINGS = 1024;

  /** The number of neurons computed. */
  int size();

  /** The tensors read, in a fresh array. */
  int[] inputs();

  /** The same layer reading tensor {@code renamed[t]} wherever this one reads {@code t}. */
  Layer rewired(int[] renamed);

  /** Calls the visitor's method for this kind of layer. */
  <R> R accept(Visitor<R> visitor);

  /** One concern's case for each kind of layer. It has no defaults, so that none is forgotten. */
  interface Visitor<R> {
    R input(Input layer);

    R dense(Dense layer);

    R convolution(Convolution layer);

    R sparse(Sparse layer);

    R sum(Sum layer);

    R nonlinear(Nonlinear layer);

    R quantize(Quantize layer);

    R half(Half layer);

    R product(Product layer);

    R softmax(Softmax layer);
  }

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

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.input(this);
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

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.dense(this);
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

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.convolution(this);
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

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.sparse(this);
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

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.sum(this);
    }
  }

  /** One function applied to each neuron. */
  record Nonlinear(int input, int size, Activation activation) implements Unary {
    @Override
    public Layer rewired(int[] renamed) {
      return new Nonlinear(renamed[input], size, activation);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.nonlinear(this);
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

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.quantize(this);
    }
  }

  /** Each neuron rounded to the nearest float16, which is infinite from 65520 on. */
  record Half(int input, int size) implements Unary {
    @Override
    public Layer rewired(int[] renamed) {
      return new Half(renamed[input], size);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.half(this);
    }
  }

  /**
   * A batch of matrix products of two tensors: {@code out[b, i, j] = sum left[b, i, k] * right[b,
   * k, j]}, all row-major. Matrices of one element make it an elementwise product.
   *
   * @param limit a size that no output exceeds at any input of the graph, or infinity. Proofs rest
   *     on it.
   */
  record Product(int left, int right, int batch, int rows, int inner, int columns, double limit)
      implements Layer {
    @Override
    public int size() {
      return batch * rows * columns;
    }

    public boolean isElementwise() {
      return rows == 1 && inner == 1 && columns == 1;
    }

    @Override
    public int[] inputs() {
      return new int[] {left, right};
    }

    @Override
    public Layer rewired(int[] renamed) {
      return new Product(renamed[left], renamed[right], batch, rows, inner, columns, limit);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.product(this);
    }
  }

  /** The softmax of each group of neurons, from {@code starts[g]} up to the next. None is empty. */
  record Softmax(int input, int[] starts) implements Unary {
    @Override
    public int size() {
      return starts[starts.length - 1];
    }

    @Override
    public Layer rewired(int[] renamed) {
      return new Softmax(renamed[input], starts);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.softmax(this);
    }
  }
}
