package org.hexagondiff;

import java.nio.file.Path;
import java.util.List;
import org.hexagondiff.graph.Activation;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.graph.eval.Evaluator;
import org.hexagondiff.onnx.Model;
import org.hexagondiff.onnx.OnnxReader;
import org.hexagondiff.relax.Activations;
import org.jspecify.annotations.Nullable;

/** A neural network with one input and one output. Immutable. */
public final class Network {
  private static final String DOUBLE = "float64";

  final Graph graph;
  private final List<Integer> inputShape;
  private final List<Integer> outputShape;
  private final String inputType;
  private final String outputType;

  Network(Graph graph, List<Integer> inputShape) {
    this(new Model(graph, inputShape, List.of(graph.outputSize()), DOUBLE, DOUBLE));
  }

  private Network(Model model) {
    graph = model.graph();
    inputShape = List.copyOf(model.inputShape());
    outputShape = List.copyOf(model.outputShape());
    inputType = model.inputType();
    outputType = model.outputType();
  }

  /**
   * Reads an ONNX file, gzipped if its name ends in {@code .gz}. Of several outputs it takes the
   * one that holds scores, if there is only one such.
   *
   * @param file the model
   * @return the network
   * @throws InvalidInputException if the file is unreadable, malformed, unsupported or too large
   */
  public static Network load(Path file) {
    return read(file, null);
  }

  /**
   * Reads an ONNX file and takes the named output as the network's.
   *
   * @param file the model
   * @param output the name of one of the model's outputs
   * @return the network
   * @throws InvalidInputException as {@link #load(Path)} does, or if there is no such output
   */
  public static Network load(Path file, String output) {
    return read(file, output);
  }

  private static Network read(Path file, @Nullable String output) {
    try {
      return new Network(OnnxReader.read(file, output));
    } catch (Refusal refusal) {
      throw new InvalidInputException(file + ": " + refusal.getMessage(), refusal);
    }
  }

  /**
   * Starts a chain of layers.
   *
   * @param inputs the number of inputs
   * @return a builder with no layers yet
   */
  public static Builder builder(int inputs) {
    return new Builder(inputs);
  }

  /** {@return the ONNX operators that {@link #load} reads on computed tensors, in order of name} */
  public static List<String> supportedOperators() {
    return OnnxReader.operators();
  }

  /** {@return the oldest ONNX opset that {@link #load} reads} */
  public static int oldestOpset() {
    return OnnxReader.OLDEST_OPSET;
  }

  /** {@return the newest ONNX opset that {@link #load} reads} */
  public static int newestOpset() {
    return OnnxReader.NEWEST_OPSET;
  }

  /** {@return the number of inputs} */
  public int inputSize() {
    return graph.inputSize();
  }

  /** {@return the number of outputs} */
  public int outputSize() {
    return graph.outputSize();
  }

  /** {@return the input's dimensions, a symbolic one counting as 1} */
  public List<Integer> inputShape() {
    return inputShape;
  }

  /** {@return the output's dimensions} */
  public List<Integer> outputShape() {
    return outputShape;
  }

  /** {@return the input's element type: {@code float16}, {@code float32} or {@code float64}} */
  public String inputType() {
    return inputType;
  }

  /** {@return the output's element type, such as {@code float32}} */
  public String outputType() {
    return outputType;
  }

  /** {@return a line for a person on each layer as read, the input first} */
  public List<String> layers() {
    return NetworkLayers.describe(graph);
  }

  /**
   * Runs the network in double precision, with the rounding that the model spells out.
   *
   * @param input the flat, row-major input
   * @return the flat output, in a new array
   */
  public double[] evaluate(double[] input) {
    if (input.length != inputSize()) {
      throw new InvalidInputException(
          "the network has " + inputSize() + " inputs, but " + input.length + " were given");
    }
    return new Evaluator(graph).evaluate(input).clone();
  }

  /**
   * Builds a chain of dense layers and activations. Bad layers are {@link InvalidInputException}s.
   */
  public static final class Builder {
    private final GraphBuilder graph;
    private int last = GraphBuilder.INPUT;
    private int layers;

    private Builder(int inputs) {
      try {
        graph = new GraphBuilder(inputs);
      } catch (Refusal refusal) {
        throw new InvalidInputException("the input: " + refusal.getMessage(), refusal);
      }
    }

    /**
     * Appends {@code out[j] = bias[j] + sum weights[j][i] * in[i]}. The arrays are copied.
     *
     * @param weights a row for each output, as in PyTorch's {@code Linear}
     * @param bias a value for each output
     * @return this builder
     */
    public Builder dense(double[][] weights, double[] bias) {
      String name = nextName();
      int inputs = graph.size(last);
      if (weights.length != bias.length) {
        throw new InvalidInputException(
            name + ": " + weights.length + " rows of weights, but " + bias.length + " biases");
      }
      double[] flat = new double[Math.multiplyExact(inputs, bias.length)];
      for (int j = 0; j < bias.length; j++) {
        if (weights[j].length != inputs) {
          throw new InvalidInputException(
              name + ": a row has " + weights[j].length + " weights for " + inputs + " inputs");
        }
        for (int i = 0; i < inputs; i++) {
          flat[i * bias.length + j] = weights[j][i];
        }
      }
      try {
        last = graph.dense(name, last, flat, bias.clone());
      } catch (Refusal refusal) {
        throw new InvalidInputException(name + ": " + refusal.getMessage(), refusal);
      }
      return this;
    }

    /** {@return this builder, with a ReLU appended} */
    public Builder relu() {
      return activate(Rectifier.RELU);
    }

    /** {@return this builder, with a hyperbolic tangent appended} */
    public Builder tanh() {
      return activate(Activations.TANH);
    }

    /** {@return this builder, with a logistic sigmoid appended} */
    public Builder sigmoid() {
      return activate(Activations.SIGMOID);
    }

    /** {@return this builder, with a softmax appended} */
    public Builder softmax() {
      last = graph.softmax(nextName(), last, Activations.SOFTPLUS, Activations.SIGMOID);
      return this;
    }

    /** {@return the network of the layers so far} */
    public Network build() {
      return new Network(graph.build(last), List.of(graph.size(GraphBuilder.INPUT)));
    }

    private Builder activate(Activation activation) {
      last = graph.activate(nextName(), last, activation);
      return this;
    }

    private String nextName() {
      layers++;
      return "layer " + layers;
    }
  }
}
