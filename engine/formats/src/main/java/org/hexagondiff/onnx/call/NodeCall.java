package org.hexagondiff.onnx.call;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.hexagondiff.activation.Activations;
import org.hexagondiff.graph.Activation;
import org.hexagondiff.graph.FoldedConstant;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.MemoryBudget;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.graph.SparseRows;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Folding;
import org.hexagondiff.tensor.Grid;
import org.hexagondiff.tensor.Indexing;
import org.hexagondiff.tensor.Settling;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;
import org.jspecify.annotations.Nullable;

/** One node being lowered: its inputs and attributes, and the graph to add to. */
public final class NodeCall {
  public final GraphBuilder graph;
  public final MemoryBudget budget;
  public final String name;
  public final int opset;
  public final Attributes attributes;
  public final int outputCount;
  private final List<@Nullable Value> inputs;
  private final boolean[] read;
  private final List<@Nullable Value> laterOutputs = new ArrayList<>();
  private final List<Constant> settings = new ArrayList<>();

  /** An omitted input is null. */
  public NodeCall(
      GraphBuilder graph,
      String name,
      int opset,
      Attributes attributes,
      List<@Nullable Value> inputs,
      int outputCount) {
    this.graph = graph;
    this.budget = graph.budget();
    this.name = name;
    this.opset = opset;
    this.attributes = attributes;
    this.inputs = inputs;
    this.outputCount = outputCount;
    read = new boolean[inputs.size()];
  }

  /** The network's input as nodes see it: rounded, if it is float16 or holds integers. */
  public static Value entry(GraphBuilder graph, String name, Computed input) {
    NodeCall call = new NodeCall(graph, name, 0, new Attributes(), List.of(), 1);
    ElementType type = input.type();
    if (type.isFloating()) {
      return call.finished(input);
    }
    graph.describe(input.tensor(), input.shape());
    int clipped =
        graph.clip(name, input.tensor(), new double[] {type.least}, new double[] {type.greatest});
    int codes = call.rounded(input.next(clipped)).tensor();
    return call.finished(new Computed(type, input.shape(), codes, Grid.unit(type), false));
  }

  /** The nearest integers, with ties to even. */
  public Computed rounded(Computed x) {
    double[] ones = budget.doubles(x.size());
    Arrays.fill(ones, 1);
    return x.next(graph.add(name, new Layer.Quantize(x.tensor(), ones)));
  }

  /** The graph's tensor that holds the numbers of the network's output. */
  public static int exit(GraphBuilder graph, String name, Value output) {
    graph.drawOn(List.of(), output instanceof Constant constant ? constant.drift() : 0);
    int tensor =
        new NodeCall(graph, name, 0, new Attributes(), List.of(), 1).computed(output).tensor();
    tensor = graph.holdDrift(name, tensor);
    graph.drawOn(List.of(), 0);
    return tensor;
  }

  /**
   * Lowers the node, and refuses it if the operator left an input or attribute unread.
   *
   * @param stored the file's tensors behind its constants
   * @return the outputs, of which one that the operator does not give is null
   */
  public List<@Nullable Value> run(OnnxOperator operator, List<String> stored) {
    double drift = 0;
    for (int i = 0; i < inputs.size(); i++) {
      if (inputs.get(i) instanceof Constant constant && operator.readsValuesOf(i)) {
        drift = drift == 0 ? constant.drift() : Constant.compounded(drift, constant.drift());
      }
    }
    graph.drawOn(stored, drift);
    List<@Nullable Value> outputs =
        new ArrayList<>(Collections.nCopies(operator.firstOutput(), null));
    outputs.add(operator.lower(this));
    outputs.addAll(laterOutputs);
    // Nothing is known of how a result depends on an exponent, a step or a limit that drifts.
    if (settings.stream().anyMatch(setting -> setting.drift() > 0)) {
      graph.drawOn(stored, Double.POSITIVE_INFINITY);
      drift = Double.POSITIVE_INFINITY;
    }
    for (int i = 0; i < outputs.size(); i++) {
      Value output = outputs.get(i);
      outputs.set(i, output == null ? null : settled(finished(output), drift, operator));
    }
    attributes.requireAllRead();
    for (int i = 0; i < read.length; i++) {
      if (has(i) && !read[i]) {
        throw new Refusal("input " + (i + 1) + " is not supported in opset " + opset);
      }
    }
    return outputs;
  }

  /** Turns what was computed from constants into a constant, and passes on the inputs' drift. */
  private Value settled(Value output, double drift, OnnxOperator operator) {
    Value value = output instanceof Computed x && isConstant() ? folded(x) : output;
    if (value instanceof Constant constant) {
      boolean rounds = constant.type() == ElementType.FLOAT32 && !constant.fitsFloat32();
      double inherited = operator.tracksDrift() && drift < Double.POSITIVE_INFINITY ? 0 : drift;
      boolean tracked = operator.tracksDrift() || !rounds || constant.drift() > 0;
      return constant.drifting(
          tracked
              ? inherited
              : drift == 0
                  ? Constant.ONE_ROUNDING
                  : Constant.compounded(drift, Constant.ONE_ROUNDING));
    }
    if (value instanceof Computed x) {
      int tensor = graph.holdDrift(name, x.tensor());
      return new Computed(x.type(), x.shape(), tensor, x.grid(), x.halves());
    }
    return value;
  }

  /** Whether there are inputs, and all are constants. */
  public boolean isConstant() {
    return !inputs.isEmpty()
        && inputs.stream().allMatch(input -> input == null || input instanceof Constant);
  }

  /** A result that is too inexact for a weight stays in the graph, where proofs cover its error. */
  private Value folded(Computed x) {
    if (!x.type().isFloating() && x.grid() != null && !x.grid().matches(Grid.unit(x.type()))) {
      return x; // The graph holds the numbers that its codes stand for, not the codes.
    }
    FoldedConstant folded = graph.fold(x.tensor());
    Constant constant = folded == null ? null : Constant.of(x.type(), x.shape(), folded);
    if (x.type().isFloating()) {
      return constant == null ? x : constant;
    }
    if (constant == null
        || !constant.isExact()
        || !Arrays.stream(constant.values())
            .allMatch(v -> v == Math.rint(v) && x.type().holds(v))) {
      throw new Refusal("its result is no whole number of type " + x.type());
    }
    return constant;
  }

  private Value finished(Value output) {
    int size = output.size();
    if (output instanceof Computed x && x.type().isForWeights()) {
      throw new Refusal("only weights may be " + x.type() + ", not a computed tensor");
    }
    if (output instanceof Computed x && graph.size(x.tensor()) != size) {
      throw new IllegalStateException(name + " was lowered to a tensor of the wrong size");
    }
    if (output instanceof Computed x && x.type() == ElementType.FLOAT16 && !x.halves()) {
      graph.describe(x.tensor(), x.shape());
      int rounded = graph.add(name, new Layer.Half(x.tensor(), size));
      return finished(new Computed(x.type(), x.shape(), rounded, null, true));
    }
    if (output instanceof Computed x) {
      graph.describe(x.tensor(), x.shape());
    }
    return output;
  }

  /** Lowers this node as another operator on other inputs, of which a null one is omitted. */
  public Value apply(OnnxOperator operator, @Nullable Value... others) {
    return operator.lower(new NodeCall(graph, name, opset, attributes, Arrays.asList(others), 1));
  }

  /** Gives the node its next output; null leaves one out. */
  public void addOutput(@Nullable Value output) {
    laterOutputs.add(output);
  }

  /** The positions of the inputs that depend on the network's. */
  public Set<Integer> varying() {
    Set<Integer> varying = new HashSet<>();
    for (int i = 0; i < inputs.size(); i++) {
      if (inputs.get(i) instanceof Computed) {
        varying.add(i);
      }
    }
    return varying;
  }

  public int inputCount() {
    return inputs.size();
  }

  public boolean has(int index) {
    return index < inputs.size() && inputs.get(index) != null;
  }

  public Value value(int index) {
    Value value = index < inputs.size() ? inputs.get(index) : null;
    if (value == null) {
      throw new Refusal("input " + (index + 1) + " is missing");
    }
    read[index] = true;
    return value;
  }

  public @Nullable Value optional(int index) {
    return has(index) ? value(index) : null;
  }

  public Constant constant(int index) {
    if (value(index) instanceof Constant constant) {
      return constant;
    }
    throw new Refusal("input " + (index + 1) + " must be a constant");
  }

  /** A setting such as a scale. One that is computed in float32 counts as a runtime holds it. */
  public Constant exact(int index) {
    Constant constant = constant(index);
    if (constant.type() == ElementType.FLOAT32 && !(constant.isExact() && constant.fitsFloat32())) {
      constant = Settling.apply(budget, constant, ElementType.FLOAT32, (j, value) -> value);
    }
    if (!constant.isExact()) {
      throw new Refusal(
          "input " + (index + 1) + " must be a stored constant, not a rounded result");
    }
    settings.add(constant);
    return constant;
  }

  public double scalar(int index) {
    double[] values = exact(index).values();
    if (values.length != 1) {
      throw new Refusal("input " + (index + 1) + " must be a single number");
    }
    return values[0];
  }

  /** Values past the range of an int are clamped. */
  public int[] integers(int index) {
    Constant constant = constant(index);
    if (constant.type().isFloating()) {
      throw new Refusal("input " + (index + 1) + " must hold integers");
    }
    if (constant.drift() > 0) {
      throw new Refusal("input " + (index + 1) + " depends on how a runtime rounds");
    }
    int[] integers = budget.ints(constant.size());
    for (int i = 0; i < integers.length; i++) {
      integers[i] = (int) constant.values()[i];
    }
    return integers;
  }

  /** Reads a list that was an attribute before some opset, and an input from then on. */
  public int[] integers(String attribute, int index, int since) {
    return opset < since ? attributes.integers(attribute) : integers(index);
  }

  public int[] integers(String attribute, int index, int since, int[] otherwise) {
    boolean given = opset < since ? attributes.has(attribute) : has(index);
    return given ? integers(attribute, index, since) : otherwise;
  }

  /** An input as a floating-point tensor of the graph. */
  public Computed real(int index) {
    return real(value(index));
  }

  public Computed real(Value value) {
    if (!value.type().isFloating() && !isConstant()) {
      throw new Refusal("arithmetic on a tensor of " + value.type() + " is not supported");
    }
    return computed(value);
  }

  /** A value as a tensor of the graph that holds its own numbers, which for integers are codes. */
  public Computed computed(Value value) {
    ElementType type = value.type();
    if (value instanceof Computed x) {
      return type.isFloating() || isConstant() ? x : regridded(x, Grid.unit(type));
    }
    Constant constant = (Constant) value;
    SparseRows rows = new SparseRows(budget, constant.size(), 0);
    for (double number : constant.values()) {
      rows.endRow(number);
    }
    int tensor = graph.add(name, rows.over(GraphBuilder.INPUT), constant.recipe());
    Grid grid = type.isFloating() ? null : Grid.unit(type);
    return new Computed(type, value.shape(), tensor, grid, type == ElementType.FLOAT16);
  }

  /** The same codes, standing for the numbers of another grid. */
  public Computed regridded(Computed x, Grid to) {
    Grid from = x.grid();
    if (from == null) {
      throw new Refusal("a tensor of real numbers is given the type " + x.type());
    }
    if (from.matches(to)) {
      return x;
    }
    Constant scale = Folding.DIVIDE.apply(budget, flat(to.steps()), flat(from.steps()));
    Constant offset = Folding.SUBTRACT.apply(budget, flat(from.zeros()), flat(to.zeros()));
    Constant shift = Folding.MULTIPLY.apply(budget, offset, flat(to.steps()));
    int tensor = affine(x.reshaped(x.size()), scale, shift).tensor();
    return new Computed(x.type(), x.shape(), tensor, to, false);
  }

  private static Constant flat(Constant numbers) {
    return numbers.reshaped(numbers.size());
  }

  /** An input for an operator that only picks among its values, which one grid survives. */
  public Computed ordered(Value value) {
    return value instanceof Computed x && x.grid() != null && x.grid().isUniform()
        ? x
        : computed(value);
  }

  public Value rearranged(Value value, Indexing indexing) {
    return selected(value, indexing.shape(), indexing.sources());
  }

  public Value selected(Value value, int[] shape, int[] sources) {
    if (value instanceof Constant constant) {
      return constant.selected(budget, shape, sources);
    }
    if (sources.length == 0) {
      return new Constant(value.type(), shape, new double[0]);
    }
    Computed x = ordered(value);
    return x.picked(shape, graph.select(name, x.tensor(), sources));
  }

  public Value transposed(Value value, int... order) {
    return rearranged(value, new Indexing(budget, value.shape(), order));
  }

  public Value broadcast(Value value, int[] shape) {
    Shapes.requireBroadcast(value.shape(), shape);
    return value.size() == Shapes.size(shape)
        ? value.reshaped(shape)
        : selected(value, shape, Indexing.broadcast(budget, value.shape(), shape));
  }

  /** Adds {@code scale * x + shift}, with both broadcast over x. */
  public Computed affine(Computed x, Constant scale, Constant shift) {
    if (scale.is(1) && shift.is(0)) {
      return x;
    }
    int channelwise = channelwise(x, scale, shift);
    if (channelwise >= 0) {
      return x.next(channelwise);
    }
    Constant scales = scale.spread(budget, x.shape());
    Constant shifts = shift.spread(budget, x.shape());
    String recipe = Constant.recipe(scales, shifts);
    return x.next(graph.affine(name, x.tensor(), scales.values(), shifts.values(), recipe));
  }

  /** The same for a large image with one number for each channel, or -1 for anything else. */
  private int channelwise(Computed x, Constant scale, Constant shift) {
    if (x.rank() < 3 || x.shape()[0] != 1 || !graph.isImage(x.tensor(), shift.values())) {
      return -1;
    }
    int[] column = Shapes.with(Shapes.filled(x.rank(), 1), 1, x.shape()[1]);
    for (Constant numbers : List.of(scale, shift)) {
      if (!Arrays.equals(Shapes.broadcast(numbers.shape(), column), column)) {
        return -1;
      }
    }
    Constant scales = scale.broadcast(budget, column);
    Constant shifts = shift.broadcast(budget, column);
    String recipe = Constant.recipe(scales, shifts);
    return graph.channelwise(name, x.tensor(), x.shape(), scales.values(), shifts.values(), recipe);
  }

  public Computed scaled(Computed x, Constant scale) {
    return affine(x, scale, Constant.scalar(0));
  }

  public Computed activated(Computed x, Activation activation) {
    return x.next(
        graph.isMasked(x.tensor()) && vanishes(activation)
            ? graph.activateVanishing(name, x.tensor(), activation)
            : graph.activate(name, x.tensor(), activation));
  }

  private static boolean vanishes(Activation activation) {
    return List.of(Rectifier.RELU, Activations.EXP, Activations.SIGMOID, Activations.SOFTPLUS)
        .contains(activation);
  }
}
