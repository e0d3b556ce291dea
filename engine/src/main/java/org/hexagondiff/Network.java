package org.hexagondiff;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import org.hexagondiff.activation.Activations;
import org.hexagondiff.eval.Evaluator;
import org.hexagondiff.graph.Activation;
import org.hexagondiff.graph.Backend;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.graph.Groups;
import org.hexagondiff.graph.NetworkLayers;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.graph.Stopping;
import org.hexagondiff.kernel.Kernels;
import org.hexagondiff.model.Choices;
import org.hexagondiff.model.Deployment;
import org.hexagondiff.model.Head;
import org.hexagondiff.model.InputShapes;
import org.hexagondiff.model.Model;
import org.hexagondiff.model.ModelPort;
import org.hexagondiff.model.SampledInputs;
import org.hexagondiff.onnx.OnnxReader;
import org.hexagondiff.onnx.WeightFiles;
import org.hexagondiff.ports.BatchAxes;
import org.hexagondiff.tflite.TfliteReader;
import org.jspecify.annotations.Nullable;

/** A neural network, as a function from one flat input to one flat output. Immutable. */
public final class Network {
  final Deployment deployment;

  /** What the first of its backends computes. */
  final Model model;

  final Graph graph;
  final Choices choices;
  final BatchAxes batchAxes;

  private final LoadOptions options;

  /** Null unless the graph has stand-ins for the inputs that are {@link Port#isSampled}. */
  private final @Nullable Function<Choices, Model> sampleReader;

  /** The evaluator of the last call. A call that overlaps another makes its own. */
  private final AtomicReference<@Nullable Evaluator> idle = new AtomicReference<>();

  Network(Model model) {
    this(model, LoadOptions.defaults(), null);
  }

  private Network(Model base, LoadOptions options, @Nullable Function<Choices, Model> reader) {
    choices = options.choices;
    this.options = options;
    boolean standsIn = reader != null && !SampledInputs.first(base.inputs()).isEmpty();
    sampleReader = standsIn ? reader : null;
    String varied = choices.varied();
    if (varied != null && !base.inputs().get(base.inputs().size() - 1).name().equals(varied)) {
      throw new Refusal("only the inner tensors of ONNX models can be varied");
    }
    deployment = new Deployment(base, options.runtime == null ? null : options.runtime.backend());
    if (!choices.forPair()) {
      deployment.requireFit(null);
    }
    model = base.on(deployment.backends().get(0));
    batchAxes = new BatchAxes(model, choices, reader);
    graph = model.graph();
    Kernels.expect(graph.neurons());
  }

  /**
   * Reads an ONNX or TFLite file, gzipped if its name ends in {@code .gz}. All its inputs vary, and
   * all its float outputs are compared.
   *
   * @param file the model
   * @return the network
   * @throws InvalidInputException if the file is unreadable, malformed, unsupported or too large
   */
  public static Network load(Path file) {
    return load(file, LoadOptions.defaults());
  }

  /**
   * Reads an ONNX or TFLite file with some inputs fixed or sized, or with one output chosen.
   *
   * @param file the model
   * @param options what to do with its inputs and outputs
   * @return the network
   * @throws InvalidInputException as {@link #load(Path)} does, or if the options do not fit
   */
  public static Network load(Path file, LoadOptions options) {
    return load(
        file.toString(),
        () -> TfliteReader.takes(file) ? TfliteReader.of(file) : OnnxReader.rereading(file),
        options);
  }

  /**
   * Reads a serialised ONNX or TFLite model, which must hold its own weights.
   *
   * @param bytes the model
   * @param options what to do with its inputs and outputs
   * @return the network
   * @throws InvalidInputException as {@link #load(Path, LoadOptions)} does
   */
  public static Network load(byte[] bytes, LoadOptions options) {
    return load(
        "the model",
        () -> TfliteReader.takes(bytes) ? TfliteReader.of(bytes) : OnnxReader.rereading(bytes),
        options);
  }

  private static Network load(
      String name, Supplier<Function<Choices, Model>> opener, LoadOptions options) {
    try {
      return Stopping.when(
          options.limits.startQuota(),
          () -> {
            Function<Choices, Model> reader = opener.get();
            return new Network(reader.apply(options.choices), options, reader);
          });
    } catch (Refusal | OutOfMemoryError failure) {
      throw InvalidInputException.unreadable(name, failure);
    }
  }

  /** Whether only {@link #holding} gives the graph for an input. */
  boolean standsIn() {
    return sampleReader != null;
  }

  /** The same network, with its graph made for these values of its sampled inputs. */
  Network holding(Map<String, List<Double>> values) {
    return sampleReader == null
        ? this
        : new Network(sampleReader.apply(choices.withHeld(values)), options, null);
  }

  /** The inputs of its file, so all but the move of a varied tensor. */
  List<ModelPort> ownInputs() {
    return model.inputs().subList(0, model.inputs().size() - (choices.varied() == null ? 0 : 1));
  }

  /** The columns of the flat input that stay as a sample has them. */
  BitSet still() {
    BitSet still = SampledInputs.columns(model.inputs());
    if (choices.varied() != null) {
      still.set(0, inputSize() - model.inputs().get(ownInputs().size()).size());
    }
    return still;
  }

  /** {@return the inner tensor whose move is the last input, if there is one} */
  public Optional<String> varied() {
    return Optional.ofNullable(choices.varied());
  }

  /**
   * {@return a network with just the inputs that move around a sample, for which to read radii and
   * directions; none if nothing can move}
   */
  public Optional<Network> moving() {
    int size = inputSize() - still().cardinality();
    if (size == 0 || size == inputSize()) {
      return size == 0 ? Optional.empty() : Optional.of(this);
    }
    List<ModelPort> ports = new ArrayList<>(model.inputs());
    ports.subList(0, choices.varied() == null ? 0 : ports.size() - 1).clear();
    ports.replaceAll(
        port ->
            port.isSampled()
                ? new ModelPort(
                    port.name(), port.type(), port.shape(), ModelPort.Use.FIXED, List.of())
                : port);
    Model plain = Model.of(new GraphBuilder(size).build(GraphBuilder.INPUT));
    return Optional.of(new Network(new Model(plain.graph(), ports, plain.outputs(), plain.head())));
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

  /**
   * Names the other files that {@link #load} reads, for those who cache a verdict or copy a model.
   *
   * @param file the model
   * @return the files beside it that hold its weights; none if it cannot be parsed
   */
  public static List<Path> weightFiles(Path file) {
    return TfliteReader.takes(file) ? List.of() : WeightFiles.of(file);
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

  /** {@return the runtimes that a proof about it covers} */
  public List<InferenceRuntime> runtimes() {
    List<InferenceRuntime> runtimes = new ArrayList<>();
    for (Backend backend : deployment.backends()) {
      if (backend == backend.runtime()) {
        runtimes.add(InferenceRuntime.of(backend));
      }
    }
    return List.copyOf(runtimes);
  }

  /** {@return whether the runtimes of its format may compute different functions for it} */
  public boolean dependsOnRuntime() {
    return deployment.base().dependsOnBackend();
  }

  /** {@return the number of inputs} */
  public int inputSize() {
    return graph.inputSize();
  }

  /** {@return the number of outputs} */
  public int outputSize() {
    return graph.outputSize();
  }

  /** {@return all of the model's inputs, in its order} */
  public List<Port> inputs() {
    return model.inputs().stream().map(Port::of).toList();
  }

  /**
   * Tells whether the network serves other samples too, or must be loaded again for them.
   *
   * @param shapes as for {@link LoadOptions#withSampleShapes}
   * @return whether they give each dynamic axis the size that it has
   */
  public boolean isSizedFor(Map<String, List<Integer>> shapes) {
    return InputShapes.stay(ownInputs(), shapes);
  }

  /** {@return all of the model's outputs, in its order} */
  public List<Port> outputs() {
    return model.outputs().stream().map(Port::of).toList();
  }

  /**
   * {@return the input's dimensions, a symbolic one counting as 1; of several, their total size}
   */
  public List<Integer> inputShape() {
    return shape(model.free(), inputSize());
  }

  /** {@return the output's dimensions; of several, their total size} */
  public List<Integer> outputShape() {
    return shape(model.compared(), outputSize());
  }

  private static List<Integer> shape(List<ModelPort> ports, int size) {
    return ports.size() == 1 ? ports.get(0).shape() : List.of(size);
  }

  /**
   * Names a place in the flat input.
   *
   * @param flat the place
   * @return its tensor and index
   */
  public Element input(int flat) {
    return Element.of(model.free(), flat);
  }

  /**
   * Names a place in the flat output.
   *
   * @param flat the place
   * @return its tensor and index
   */
  public Element output(int flat) {
    return Element.of(model.compared(), flat);
  }

  /** {@return the first free input's element type, such as {@code float32}} */
  public String inputType() {
    return model.free().get(0).type();
  }

  /** {@return a line for a person on each layer as read, the input first} */
  public List<String> layers() {
    return NetworkLayers.describe(graph);
  }

  /**
   * Runs the network in double precision, with the rounding that the model spells out, as the first
   * of its {@link #runtimes} does it.
   *
   * @param input the flat, row-major input
   * @return the flat output, in a new array
   */
  public double[] evaluate(double[] input) {
    if (input.length != inputSize()) {
      throw new InvalidInputException(
          "the network has " + inputSize() + " inputs, but " + input.length + " were given");
    }
    if (standsIn()) {
      try {
        return holding(SampledInputs.values(model.inputs(), input)).evaluate(input);
      } catch (Refusal refusal) {
        throw new InvalidInputException(String.valueOf(refusal.getMessage()), refusal);
      }
    }
    Evaluator spare = idle.getAndSet(null);
    Evaluator evaluator = spare == null ? new Evaluator(graph) : spare;
    double[] output = evaluator.evaluate(input).clone();
    idle.set(evaluator);
    return output;
  }

  /**
   * Builds a chain of dense layers and activations. Bad layers are {@link InvalidInputException}s.
   */
  public static final class Builder {
    private final GraphBuilder graph;
    private int last = GraphBuilder.INPUT;
    private int layers;

    /** The last tensor that is no increasing map of another. */
    private int ranked = GraphBuilder.INPUT;

    private Head.Scale scale = Head.Scale.LOGITS;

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
        ranked = last;
        scale = Head.Scale.LOGITS;
      } catch (Refusal refusal) {
        throw new InvalidInputException(name + ": " + refusal.getMessage(), refusal);
      }
      return this;
    }

    /** {@return this builder, with a ReLU appended} */
    public Builder relu() {
      activate(Rectifier.RELU, scale == Head.Scale.LOGITS ? scale : Head.Scale.UNKNOWN);
      ranked = last;
      return this;
    }

    /** {@return this builder, with a hyperbolic tangent appended} */
    public Builder tanh() {
      return activate(Activations.TANH, Head.Scale.UNKNOWN);
    }

    /** {@return this builder, with a logistic sigmoid appended} */
    public Builder sigmoid() {
      return activate(Activations.SIGMOID, Head.Scale.PROBABILITIES);
    }

    /** {@return this builder, with a softmax appended} */
    public Builder softmax() {
      last =
          new Groups(graph, nextName())
              .probabilities(last, Activations.SOFTPLUS, Activations.SIGMOID);
      scale = Head.Scale.SOFTMAX;
      return this;
    }

    /** {@return the network of the layers so far} */
    public Network build() {
      Graph whole = graph.build(last);
      Graph peeled = graph.build(last, ranked);
      Head head = Head.Classes.of(whole, peeled.logits() == whole.logits() ? whole : peeled, scale);
      return new Network(Model.of(whole, head));
    }

    private Builder activate(Activation activation, Head.Scale result) {
      scale = result;
      last = graph.activate(nextName(), last, activation);
      return this;
    }

    private String nextName() {
      layers++;
      return "layer " + layers;
    }
  }
}
