package org.hexagondiff.graph;

import org.jspecify.annotations.Nullable;

/**
 * One primitive step of a graph. Tensors are stored flat, and each is named by the index of the
 * layer that computes it. Nobody writes to a layer's arrays once it is built, except that the
 * numbers of a {@link Prefix} may be replaced between calls.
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

  /** The tensors whose values it needs: its inputs, and the operands of a {@link RoundingRule}. */
  default int[] reads() {
    return inputs();
  }

  /** Which neurons of its inputs each of its own reads. */
  Field field();

  /** Its cost: the terms of all its neurons, each about one multiplication. */
  long terms();

  /** What a person calls it. */
  default String title() {
    return getClass().getSimpleName();
  }

  /** The same layer reading tensor {@code renamed[t]} wherever this one reads {@code t}. */
  Layer rewired(int[] renamed);

  /** Calls the visitor's method for this kind of layer. */
  <R> R accept(Visitor<R> visitor);

  /** One concern's case for each kind of layer. It has no defaults, so that none is forgotten. */
  interface Visitor<R> {
    R input(Input layer);

    R affine(Affine layer);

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

  /**
   * A linear map of one tensor, plus a bias. Its field, terms and weights say all that most code
   * needs. Only what has a loop of its own for each way to store the weights asks for the kind.
   */
  sealed interface Affine extends Unary {
    /** If it {@link #mixes}, weight {@code k} belongs with bias {@code k % bias().length}. */
    Numbers numbers();

    /** The same as doubles, which on a large layer costs a copy. */
    default double[] weights() {
      return numbers().doubles();
    }

    /** One for each run of {@code size() / bias().length} neurons. */
    double[] bias();

    /** The same map with other numbers. */
    Affine with(Numbers weights, double[] bias);

    default Affine with(double[] weights, double[] bias) {
      return with(Numbers.of(weights), bias);
    }

    /** Layers of one kind and size have equal wirings if and only if they have the same field. */
    int[][] wiring();

    /** Whether each neuron has weights of its own on many others, and does not just move a few. */
    default boolean mixes() {
      return field().shape != Field.Shape.LISTED;
    }

    /** Begins a neuron's terms and adds them all, in the order of their weights. */
    void list(int neuron, Terms into);

    <R> R acceptKind(Kinds<R> visitor);

    @Override
    default <R> R accept(Visitor<R> visitor) {
      return visitor.affine(this);
    }

    /** One concern's case for each way to store a linear map. */
    interface Kinds<R> {
      R dense(Dense layer);

      R convolution(Convolution layer);

      R sparse(Sparse layer);
    }
  }

  /** A layer whose neurons each read the one in their own place. */
  sealed interface Pointwise extends Unary {
    @Override
    default Field field() {
      return new Field(Field.Shape.OWN_PLACE);
    }

    @Override
    default long terms() {
      return size();
    }
  }

  /** The network's input: always tensor 0. */
  record Input(int size) implements Layer {
    @Override
    public int[] inputs() {
      return new int[0];
    }

    @Override
    public Field field() {
      return new Field(Field.Shape.NOTHING);
    }

    @Override
    public long terms() {
      return 0;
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
  record Dense(int input, Numbers numbers, double[] bias) implements Affine {
    public Dense {
      numbers.detach();
    }

    public Dense(int input, double[] weights, double[] bias) {
      this(input, Numbers.of(weights), bias);
    }

    @Override
    public int size() {
      return bias.length;
    }

    public int inputSize() {
      return numbers.length() / bias.length;
    }

    @Override
    public Field field() {
      return new Field(Field.Shape.EVERYTHING);
    }

    @Override
    public long terms() {
      return numbers.length();
    }

    @Override
    public Affine with(Numbers weights, double[] bias) {
      return new Dense(input, weights, bias);
    }

    @Override
    public int[][] wiring() {
      return new int[][] {{inputSize()}};
    }

    @Override
    public void list(int neuron, Terms into) {
      into.begin(bias[neuron]);
      for (int i = 0, k = neuron; k < numbers.length(); i++, k += bias.length) {
        into.add(i, numbers.at(k));
      }
    }

    @Override
    public Layer rewired(int[] renamed) {
      return new Dense(renamed[input], numbers, bias);
    }

    @Override
    public <R> R acceptKind(Kinds<R> visitor) {
      return visitor.dense(this);
    }
  }

  /**
   * A convolution with one bias per output channel. The weights go by tap, row by row, then by
   * input channel within a group, then by output channel.
   */
  record Convolution(int input, Window window, Numbers numbers, double[] bias) implements Affine {
    public Convolution {
      numbers.detach();
    }

    public Convolution(int input, Window window, double[] weights, double[] bias) {
      this(input, window, Numbers.of(weights), bias);
    }

    @Override
    public int size() {
      return window.outputChannels() * window.outputPositions();
    }

    @Override
    public Field field() {
      return new Field(Field.Shape.WINDOW, window, new int[0], new int[0]);
    }

    @Override
    public long terms() {
      return (long) numbers.length() * window.outputPositions();
    }

    @Override
    public String title() {
      return "Convolution "
          + (window.rows().taps() + "x" + window.columns().taps())
          + (" to " + window.outputChannels())
          + ("x" + window.rows().output() + "x" + window.columns().output())
          + (window.groups() == 1 ? "" : " in " + window.groups() + " groups");
    }

    @Override
    public Affine with(Numbers weights, double[] bias) {
      return new Convolution(input, window, weights, bias);
    }

    @Override
    public int[][] wiring() {
      int[] channels = {window.inputChannels(), window.outputChannels(), window.groups()};
      return new int[][] {channels, window.rows().numbers(), window.columns().numbers()};
    }

    @Override
    public void list(int neuron, Terms into) {
      int channel = neuron / window.outputPositions();
      Patch patch = into.patch;
      patch.moveTo(window, neuron % window.outputPositions());
      int origin = patch.origin(channel / window.outputsPerGroup());
      into.begin(bias[channel]);
      for (int k = 0; k < patch.count; k++) {
        into.add(origin + patch.offsets[k], numbers.at(patch.entries[k] * bias.length + channel));
      }
    }

    @Override
    public Layer rewired(int[] renamed) {
      return new Convolution(renamed[input], window, numbers, bias);
    }

    @Override
    public <R> R acceptKind(Kinds<R> visitor) {
      return visitor.convolution(this);
    }
  }

  /**
   * {@code out[j] = bias[j] + sum in[columns[k]] * weights[k]} for {@code starts[j] <= k < starts[j
   * + 1]}. Scaling, shifting, averaging, padding and every rearrangement take this form.
   */
  record Sparse(int input, int[] starts, int[] columns, double[] weights, double[] bias)
      implements Affine {
    @Override
    public int size() {
      return bias.length;
    }

    @Override
    public Numbers numbers() {
      return Numbers.of(weights);
    }

    /** The most terms that a neuron has. */
    public int longestRow() {
      int most = 0;
      for (int j = 0; j < bias.length; j++) {
        most = Math.max(most, starts[j + 1] - starts[j]);
      }
      return most;
    }

    @Override
    public Field field() {
      return new Field(Field.Shape.LISTED, null, starts, columns);
    }

    @Override
    public long terms() {
      return weights.length;
    }

    @Override
    public Affine with(Numbers weights, double[] bias) {
      return new Sparse(input, starts, columns, weights.doubles(), bias);
    }

    @Override
    public int[][] wiring() {
      return new int[][] {starts, columns};
    }

    @Override
    public void list(int neuron, Terms into) {
      into.begin(bias[neuron]);
      for (int k = starts[neuron]; k < starts[neuron + 1]; k++) {
        into.add(columns[k], weights[k]);
      }
    }

    @Override
    public Layer rewired(int[] renamed) {
      return new Sparse(renamed[input], starts, columns, weights, bias);
    }

    @Override
    public <R> R acceptKind(Kinds<R> visitor) {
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
    public Field field() {
      return new Field(Field.Shape.OWN_PLACE);
    }

    @Override
    public long terms() {
      return 2L * size;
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
  record Nonlinear(int input, int size, Activation activation) implements Pointwise {
    @Override
    public String title() {
      return activation.name();
    }

    @Override
    public Layer rewired(int[] renamed) {
      return new Nonlinear(renamed[input], size, activation);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.nonlinear(this);
    }
  }

  /**
   * Each neuron rounded to a multiple of its exact, positive step.
   *
   * @param rule null for the nearest multiple, with ties to even
   */
  record Quantize(int input, double[] steps, @Nullable RoundingRule rule) implements Pointwise {
    public Quantize(int input, double[] steps) {
      this(input, steps, null);
    }

    /** How many steps a neuron may be from its input, which lies in an interval. */
    public double reach(int neuron, double lower, double upper) {
      return rule == null ? 0.5 : Math.nextUp(0.5 + rule.excess().steps(neuron, lower, upper));
    }

    @Override
    public int[] reads() {
      if (!(rule instanceof RoundingRule.OfCodes codes)) {
        return inputs();
      }
      int[] all = new int[1 + codes.operands().size()];
      all[0] = input;
      for (int k = 1; k < all.length; k++) {
        all[k] = codes.operands().get(k - 1).tensor();
      }
      return all;
    }

    @Override
    public int size() {
      return steps.length;
    }

    @Override
    public Layer rewired(int[] renamed) {
      RoundingRule moved =
          rule instanceof RoundingRule.OfCodes codes ? codes.rewired(renamed) : rule;
      return new Quantize(renamed[input], steps, moved);
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
      return visitor.quantize(this);
    }
  }

  /**
   * Each neuron rounded to the nearest float16, which is infinite from 65520 on.
   *
   * @param doubt unless it is empty, a runtime may leave the neurons as they are: see {@link
   *     HalfRounding}
   */
  record Half(int input, int size, String doubt) implements Pointwise {
    public Half(int input, int size) {
      this(input, size, "");
    }

    @Override
    public String title() {
      return "Float16";
    }

    @Override
    public Layer rewired(int[] renamed) {
      return new Half(renamed[input], size, doubt);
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

    /** The left factor's neuron in an output's first term. The next terms have the next neurons. */
    public int firstLeft(int output) {
      return output / columns * inner;
    }

    /** The same for the right factor, whose next terms are a row apart. */
    public int firstRight(int output) {
      return output / (rows * columns) * inner * columns + output % columns;
    }

    @Override
    public int[] inputs() {
      return new int[] {left, right};
    }

    @Override
    public Field field() {
      return new Field(Field.Shape.ROW_AND_COLUMN);
    }

    @Override
    public long terms() {
      return 2L * size() * inner;
    }

    @Override
    public String title() {
      return isElementwise()
          ? "Product"
          : "Product " + (rows + "x" + inner) + " by " + (inner + "x" + columns);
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
    public Field field() {
      return new Field(Field.Shape.GROUP);
    }

    @Override
    public long terms() {
      return size();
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
