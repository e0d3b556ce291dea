package org.hexagondiff.bound;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.hexagondiff.activation.Activations;
import org.hexagondiff.graph.Activation;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Node;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.graph.Window;
import org.hexagondiff.query.Box;

/** A seeded branching network with every kind of layer, a disturbed copy of it, and a box. */
public record RandomPair(Graph first, Graph second, Box box) {
  /** Which layers a network may have. */
  public enum Family {
    RECTIFIERS,
    ROUNDING,
    SMOOTH,
    PRODUCTS,
    /** Activations that jump, or whose slope is neither monotone nor continuous. */
    STEPS,
    /** A gated cell, unrolled with the same weights at every step. */
    RECURRENT
  }

  private static final List<Activation> RECTIFIERS =
      List.of(
          Rectifier.RELU,
          Rectifier.RELU,
          Rectifier.RELU,
          new Rectifier(0.125),
          Rectifier.ABS,
          new Rectifier(2));
  private static final List<Activation> SMOOTH =
      List.of(
          Rectifier.RELU,
          Activations.TANH,
          Activations.SIGMOID,
          Activations.GELU,
          Activations.SILU,
          Activations.HARD_SWISH);

  private static final List<Activation> STEPS =
      List.of(
          Activations.STEP_ABOVE,
          Activations.STEP_FROM,
          Activations.SIGN,
          Activations.thresholdedRelu(0.25),
          Activations.shrink(0.25, 0.125),
          Activations.selu(1.75, 1.0625),
          Activations.MISH,
          Activations.SIN,
          Activations.SOFTSIGN,
          Rectifier.RELU);

  public static RandomPair of(long seed, Family family) {
    SplittableRandom random = new SplittableRandom(seed);
    double noise = Math.pow(10, -random.nextDouble(0.5, 5));
    long shape = random.nextLong();
    Graph first = new Maker(shape, family, 0, false).graph();
    Graph second = new Maker(shape, family, noise, random.nextInt(4) == 0).graph();
    double[] lower = new double[first.inputSize()];
    double[] upper = new double[lower.length];
    double radius = Math.pow(10, -random.nextDouble(0, 2));
    int fixed = random.nextInt(3);
    for (int i = 0; i < lower.length; i++) {
      lower[i] = (float) random.nextDouble(-1, 1);
      upper[i] = random.nextInt(3) < fixed && i > 0 ? lower[i] : (float) (lower[i] + radius);
    }
    return new RandomPair(first, second, new Box(lower, upper));
  }

  /** A float32 point of the box, often with most inputs at a limit. */
  public double[] sample(SplittableRandom random) {
    double[] point = new double[box.size()];
    boolean corner = random.nextBoolean();
    for (int i = 0; i < point.length; i++) {
      double share = corner ? random.nextInt(2) : random.nextDouble();
      point[i] = (float) (box.lower()[i] + share * (box.upper()[i] - box.lower()[i]));
    }
    return point;
  }

  private static final class Maker {
    private final SplittableRandom random;
    private final SplittableRandom disturbance = new SplittableRandom(1);
    private final Family family;
    private final double noise;
    private final boolean rescaled;
    private final List<Node> nodes = new ArrayList<>();

    Maker(long seed, Family family, double noise, boolean rescaled) {
      random = new SplittableRandom(seed);
      this.family = family;
      this.noise = noise;
      this.rescaled = rescaled;
    }

    Graph graph() {
      int top = random.nextBoolean() ? convolutions() : add(new Layer.Input(random.nextInt(1, 9)));
      top = random.nextInt(6) == 0 ? add(new Layer.Nonlinear(top, size(top), Rectifier.ABS)) : top;
      for (int block = family == Family.RECURRENT ? 0 : random.nextInt(1, 4); block > 0; block--) {
        int hidden = activate(round(dense(top, random.nextInt(2, 14), rescaled ? 3 : 1)));
        int size = size(hidden);
        top =
            switch (random.nextInt(4)) {
              case 0 -> add(new Layer.Sum(activate(dense(hidden, size, 1)), hidden, size));
              case 1 -> activate(add(new Layer.Sum(sparse(hidden), hidden, size)));
              default -> hidden;
            };
        top = rescaled ? scaled(top, 1.0 / 3) : top;
        top = family == Family.PRODUCTS ? multiply(top) : top;
      }
      top = family == Family.RECURRENT ? recur(top) : top;
      int output = round(dense(top, random.nextInt(2, 6), 1));
      return new Graph(nodes, output, output);
    }

    /** Each step reads its own mix of the input, and keeps a gated share of the state. */
    private int recur(int input) {
      int size = random.nextInt(2, 6);
      int state = dense(input, size, 1);
      double[][] weights = {numbers(size * size, 1), numbers(size * size, 1)};
      for (int step = random.nextInt(2, 4); step > 0; step--) {
        int[] gates = new int[2];
        for (int k = 0; k < 2; k++) {
          int kept = add(new Layer.Dense(state, weights[k], new double[size]));
          int sum = add(new Layer.Sum(kept, dense(input, size, 1), size));
          gates[k] =
              add(new Layer.Nonlinear(sum, size, k == 0 ? Activations.SIGMOID : Activations.TANH));
        }
        int change = add(new Layer.Sum(gates[1], scaled(state, -1), size));
        state = add(new Layer.Sum(state, product(gates[0], change, size, 1, 1, 1), size));
      }
      return state;
    }

    /** A gate, a square, a normalisation or attention. */
    private int multiply(int input) {
      int size = size(input);
      return switch (random.nextInt(5)) {
        case 0 -> product(input, activate(dense(input, size, 1)), size, 1, 1, 1);
        case 1 -> product(input, input, size, 1, 1, 1);
        case 2 -> normalise(input);
        default -> attend(input);
      };
    }

    private int product(int left, int right, int batch, int rows, int inner, int columns) {
      return add(
          new Layer.Product(left, right, batch, rows, inner, columns, Double.POSITIVE_INFINITY));
    }

    private int normalise(int input) {
      int size = size(input);
      int squares = add(new Layer.Nonlinear(input, size, Activations.SQUARE));
      double[] ones = new double[size];
      Arrays.fill(ones, 1);
      int sum = add(new Layer.Dense(squares, ones, new double[1]));
      int scale = add(new Layer.Nonlinear(sum, 1, Activations.inverseDeviation(0x1p-6)));
      return add(new Layer.Product(scale, input, 1, 1, 1, size, 1));
    }

    private int attend(int input) {
      int heads = random.nextInt(1, 3);
      int queries = random.nextInt(1, 3);
      int keys = random.nextInt(1, 5);
      int width = random.nextInt(1, 4);
      int q = dense(input, heads * queries * width, rescaled ? 2 : 1);
      int k = dense(input, heads * width * keys, 1);
      int scores = product(q, k, heads, queries, width, keys);
      int[] starts = new int[heads * queries + 1];
      Arrays.setAll(starts, group -> group * keys);
      int weights = add(new Layer.Softmax(rescaled ? scaled(scores, 0.5) : scores, starts));
      return product(weights, dense(input, heads * keys * width, 1), heads, queries, keys, width);
    }

    private int convolutions() {
      int groups = random.nextInt(1, 3);
      Window window =
          window(groups * random.nextInt(1, 3), groups, random.nextInt(5, 7), random.nextInt(5, 7));
      int input = add(new Layer.Input(window.inputChannels() * window.inputPositions()));
      int top = activate(convolution(input, window));
      Window next =
          window(
              window.outputChannels(), groups, window.rows().output(), window.columns().output());
      return activate(convolution(top, next));
    }

    private Window window(int channels, int groups, int rows, int columns) {
      return new Window(channels, groups * random.nextInt(1, 4), groups, axis(rows), axis(columns));
    }

    private Window.Axis axis(int input) {
      int taps = random.nextInt(1, Math.min(input, 3) + 1);
      int dilation = 2 * taps <= input ? random.nextInt(1, 3) : 1;
      int stride = random.nextInt(1, 4);
      int padding = random.nextInt(2);
      int output = (input + padding + random.nextInt(2) - dilation * (taps - 1) - 1) / stride + 1;
      return new Window.Axis(input, output, taps, stride, dilation, padding);
    }

    private int convolution(int input, Window window) {
      int terms = window.taps() * window.inputsPerGroup();
      double[] weights = numbers(terms * window.outputChannels(), 2 / Math.sqrt(terms));
      return add(
          new Layer.Convolution(input, window, weights, numbers(window.outputChannels(), 0.3)));
    }

    private int dense(int input, int size, double scale) {
      double[] weights = numbers(size(input) * size, scale * 2 / Math.sqrt(size(input)));
      return add(new Layer.Dense(input, weights, numbers(size, scale * 0.3)));
    }

    private int sparse(int input) {
      int size = size(input);
      int[] starts = new int[size + 1];
      Arrays.setAll(starts, j -> 2 * j);
      double[] weights = numbers(2 * size, 1);
      weights[1] = 1;
      return add(
          new Layer.Sparse(
              input, starts, random.ints(2L * size, 0, size).toArray(), weights, new double[size]));
    }

    private int scaled(int input, double factor) {
      int size = size(input);
      int[] starts = new int[size + 1];
      Arrays.setAll(starts, j -> j);
      double[] weights = new double[size];
      Arrays.fill(weights, (float) factor);
      return add(
          new Layer.Sparse(input, starts, Arrays.copyOf(starts, size), weights, new double[size]));
    }

    private int activate(int input) {
      List<Activation> activations =
          switch (family) {
            case RECTIFIERS, ROUNDING, RECURRENT -> RECTIFIERS;
            case SMOOTH, PRODUCTS -> SMOOTH;
            case STEPS -> STEPS;
          };
      return add(
          new Layer.Nonlinear(
              input, size(input), activations.get(random.nextInt(activations.size()))));
    }

    private int round(int input) {
      int kind = random.nextInt(3);
      double[] steps = new double[size(input)];
      Arrays.fill(steps, (float) Math.pow(10, -random.nextDouble(0, 3)));
      if (family != Family.ROUNDING || kind == 0) {
        return input;
      }
      return add(
          kind == 1 ? new Layer.Quantize(input, steps) : new Layer.Half(input, steps.length));
    }

    private double[] numbers(int count, double size) {
      double[] numbers = new double[count];
      Arrays.setAll(
          numbers,
          i -> (float) (size * (random.nextDouble(-1, 1) + noise * disturbance.nextDouble(-1, 1))));
      return numbers;
    }

    private int size(int tensor) {
      return nodes.get(tensor).layer().size();
    }

    private int add(Layer layer) {
      nodes.add(new Node("layer " + nodes.size(), layer));
      return nodes.size() - 1;
    }
  }
}
