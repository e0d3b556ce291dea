package org.hexagondiff.lowering;

import java.util.Arrays;
import java.util.List;
import org.hexagondiff.activation.Activations;
import org.hexagondiff.graph.Activation;
import org.hexagondiff.graph.FoldedConstant;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.graph.Groups;
import org.hexagondiff.graph.HalfRounding;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.MemoryBudget;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.graph.Scaling;
import org.hexagondiff.graph.SparseRows;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Folding;
import org.hexagondiff.tensor.Grid;
import org.hexagondiff.tensor.Indexing;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;

/** Adds the layers of one node of a model to a graph, or folds them where all is constant. */
public class NodeBuilder {
  public final GraphBuilder graph;
  public final MemoryBudget budget;
  public final String name;
  public final Scaling scaling;
  public final Groups groups;
  private final boolean constantInputs;

  public NodeBuilder(GraphBuilder graph, String name, boolean constantInputs) {
    this.graph = graph;
    this.budget = graph.budget();
    this.name = name;
    scaling = new Scaling(graph, name);
    groups = new Groups(graph, name);
    this.constantInputs = constantInputs;
  }

  /** Whether the node has inputs, and all are constants. */
  public boolean isConstant() {
    return constantInputs;
  }

  /** The network's input as nodes see it: rounded, if it is float16 or holds integers. */
  public static Value entry(GraphBuilder graph, String name, Computed input) {
    NodeBuilder node = new NodeBuilder(graph, name, false);
    ElementType type = input.type();
    if (type.isFloating()) {
      return node.stored(input);
    }
    graph.describe(input.tensor(), input.shape());
    if (type.bits() > Short.SIZE) {
      // Only an outline leaves these free, and it gives them whole numbers alone.
      return new Computed(type, input.shape(), input.tensor(), Grid.unit(type), false);
    }
    int clipped =
        node.scaling.clip(input.tensor(), new double[] {type.least}, new double[] {type.greatest});
    int codes = node.rounded(input.next(clipped)).tensor();
    return node.stored(Computed.exactly(type, input.shape(), codes));
  }

  /** The graph's tensor that holds the numbers of the network's output. */
  public static int exit(GraphBuilder graph, String name, Value output) {
    graph.drawOn(List.of(), output instanceof Constant constant ? constant.drift() : 0);
    int tensor = new NodeBuilder(graph, name, false).computed(output).tensor();
    tensor = graph.holdDrift(name, tensor);
    graph.drawOn(List.of(), 0);
    return tensor;
  }

  /**
   * Ends a node: rounds an output to its type, turns it into a constant if it was computed from
   * constants, and passes on their drift.
   *
   * @param tracksDrift whether a constant output holds that drift already
   */
  public Value finished(Value given, double drift, boolean tracksDrift) {
    Value output = stored(given);
    Value value = output instanceof Computed x && isConstant() ? folded(x) : output;
    if (value instanceof Constant constant) {
      boolean rounds = constant.type() == ElementType.FLOAT32 && !constant.fitsFloat32();
      double inherited = tracksDrift && drift < Double.POSITIVE_INFINITY ? 0 : drift;
      boolean tracked = tracksDrift || !rounds || constant.drift() > 0;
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

  private Value stored(Value output) {
    if (!(output instanceof Computed x)) {
      return output;
    }
    if (x.type().isForWeights()) {
      throw new Refusal("only weights may be " + x.type() + ", not a computed tensor");
    }
    if (graph.size(x.tensor()) != x.size()) {
      throw new IllegalStateException(name + " was lowered to a tensor of the wrong size");
    }
    graph.describe(x.tensor(), x.shape());
    if (x.type() != ElementType.FLOAT16 || x.halves()) {
      return x;
    }
    HalfRounding rounding = graph.departures.halves(name);
    if (!rounding.happens()) {
      return x;
    }
    int rounded = graph.add(name, new Layer.Half(x.tensor(), x.size(), rounding.doubt()));
    if (!rounding.isCertain()) {
      graph.describe(rounded, x.shape());
      return x.next(rounded);
    }
    return stored(Computed.exactly(x.type(), x.shape(), rounded));
  }

  /** The nearest integers, with ties to even. */
  public Computed rounded(Computed x) {
    double[] ones = budget.doubles(x.size());
    Arrays.fill(ones, 1);
    return x.next(graph.add(name, new Layer.Quantize(x.tensor(), ones)));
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
    int tensor = graph.add(name, rows.over(GraphBuilder.INPUT), constant.derivation());
    return Computed.exactly(type, value.shape(), tensor);
  }

  /** The same codes, standing for the numbers of another grid. */
  Computed regridded(Computed x, Grid to) {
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

  /** The elements at the listed coordinates of one axis; -1 stands for a zero. */
  public Value along(Value value, int axis, int[] visited) {
    return rearranged(value, new Indexing(budget, value.shape()).visit(axis, visited));
  }

  public Value slice(Value value, int axis, int start, int length) {
    return rearranged(value, new Indexing(budget, value.shape()).walk(axis, start, 1, length));
  }

  public Value joined(List<Value> parts, int axis) {
    return Joining.concatenated(this, parts, axis);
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
    boolean reverses =
        Arrays.equals(order, new int[] {1, 0}) || Arrays.equals(order, new int[] {2, 1, 0});
    Constant compact =
        reverses && value instanceof Constant weights ? weights.reversed(budget) : null;
    return compact != null
        ? compact
        : rearranged(value, new Indexing(budget, value.shape(), order));
  }

  /** The runs along an axis, as [axes before, axes after, axis]. */
  public Value rows(Value value, int axis) {
    return transposed(value.grouped(axis, axis + 1), 0, 2, 1);
  }

  /** The tensor of a shape whose {@link #rows} these are. */
  public Value fromRows(Value rows, int[] shape, int axis) {
    Value box =
        rows.reshaped(
            Shapes.size(shape, 0, axis), Shapes.size(shape, axis + 1, shape.length), shape[axis]);
    return transposed(box, 0, 2, 1).reshaped(shape);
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
    String derivation = Constant.derivation(scales, shifts);
    return x.next(scaling.affine(x.tensor(), scales.values(), shifts.values(), derivation));
  }

  /** The same for a large image with one number for each channel, or -1 for anything else. */
  private int channelwise(Computed x, Constant scale, Constant shift) {
    if (x.rank() < 3 || x.shape()[0] != 1 || !scaling.isImage(x.tensor(), shift.values())) {
      return -1;
    }
    int[] column = Shapes.column(x.rank(), 1, x.shape()[1]);
    for (Constant numbers : List.of(scale, shift)) {
      if (!Arrays.equals(Shapes.broadcast(numbers.shape(), column), column)) {
        return -1;
      }
    }
    Constant scales = scale.broadcast(budget, column);
    Constant shifts = shift.broadcast(budget, column);
    String derivation = Constant.derivation(scales, shifts);
    return scaling.channelwise(x.tensor(), x.shape(), scales.values(), shifts.values(), derivation);
  }

  /** Arithmetic with broadcasting. */
  public Value combined(Folding operation, Value a, Value b) {
    return Arithmetic.of(this, operation, a, b);
  }

  public Value plus(Value a, Value b) {
    return combined(Folding.ADD, a, b);
  }

  public Value minus(Value a, Value b) {
    return combined(Folding.SUBTRACT, a, b);
  }

  public Value times(Value a, Value b) {
    return combined(Folding.MULTIPLY, a, b);
  }

  public Value over(Value a, Value b) {
    return combined(Folding.DIVIDE, a, b);
  }

  public Computed affine(Computed x, double scale, double shift) {
    return affine(x, Constant.scalar(scale), Constant.scalar(shift));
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
