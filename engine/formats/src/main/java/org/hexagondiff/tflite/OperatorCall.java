package org.hexagondiff.tflite;

import java.util.ArrayList;
import java.util.List;
import org.hexagondiff.graph.Backend;
import org.hexagondiff.graph.Departure;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.lowering.NodeBuilder;
import org.hexagondiff.lowering.litert.Clamp;
import org.hexagondiff.lowering.litert.Coded;
import org.hexagondiff.lowering.litert.Delegation;
import org.hexagondiff.lowering.litert.IntegerNode;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;
import org.jspecify.annotations.Nullable;

/**
 * One node being lowered, with its inputs and options. A quantised tensor is held as the float32
 * tensor of the numbers that its codes stand for.
 */
final class OperatorCall extends NodeBuilder {
  private static final int XNNPACK_AXES = 6;

  final SubgraphLowering lowering;
  final TfliteFile.Operator operator;
  final Fields options;

  /** The outputs so far, in their order. */
  final List<Held> results = new ArrayList<>();

  private final List<@Nullable Held> inputs;
  private boolean channelsFirst;
  private boolean kept;

  OperatorCall(
      SubgraphLowering lowering,
      String name,
      TfliteFile.Operator operator,
      List<@Nullable Held> inputs) {
    super(
        lowering.graph,
        name,
        inputs.stream().allMatch(input -> input == null || input.value() instanceof Constant));
    this.lowering = lowering;
    this.operator = operator;
    this.inputs = inputs;
    options = operator.fields().table(4);
  }

  int inputCount() {
    return inputs.size();
  }

  boolean has(int input) {
    return input < inputs.size() && operator.inputs()[input] != TfliteFile.ABSENT;
  }

  StoredTensor input(int input) {
    if (!has(input)) {
      throw new Refusal("its input " + input + " is missing");
    }
    return lowering.tensor(operator.inputs()[input]);
  }

  StoredTensor output() {
    return lowering.tensor(operator.outputs()[0]);
  }

  Held held(int input) {
    StoredTensor stored = input(input);
    Held held = inputs.get(input);
    if (held == null) {
      throw stored.refusal("is a variable, which only an LSTM's state may be");
    }
    return held;
  }

  /** From here on, values and results are [batch, channel, row, column]. */
  void takeImages(int input) {
    if (held(input).value().rank() != 4 || held(input).value().size() == 0) {
      throw input(input).refusal("is no batch of images");
    }
    channelsFirst = true;
  }

  /** Takes images if an input is held as one, for a node that works in either order. */
  void followInputs() {
    for (int i = 0; i < inputs.size(); i++) {
      if (held(i).value().rank() > 4) {
        channelsFirst = false;
        return;
      }
      channelsFirst |= held(i).channelsFirst();
    }
  }

  /** Where an axis of the first input is among those of its {@link #value}. */
  int axis(int axis) {
    int resolved = Shapes.axis(axis, held(0).value().rank());
    return channelsFirst ? new int[] {0, 2, 3, 1}[resolved] : resolved;
  }

  Value value(int input) {
    return channelsFirst ? held(input).image(this) : held(input).plain(this);
  }

  Computed real(int input) {
    return real(value(input));
  }

  Coded coded(int input) {
    return new Coded(value(input), input(input).codes());
  }

  /** An input that must be known at load, with its axes in the file's order. */
  Constant constant(int input) {
    if (held(input).plain(this) instanceof Constant constant) {
      return constant;
    }
    throw input(input).refusal("is computed from the model's input, and must be constant");
  }

  int[] integers(int input) {
    Constant constant = constant(input);
    if (constant.type() != ElementType.INT32 && constant.type() != ElementType.INT64) {
      throw input(input).refusal("holds no indices, but " + input(input).typeName());
    }
    return budget.ints(constant.size(), j -> (int) constant.values()[j]);
  }

  int integer(int input) {
    int[] integers = integers(input);
    if (integers.length != 1) {
      throw input(input).refusal("must hold one number");
    }
    return integers[0];
  }

  /** Refuses any other type for the output and for these inputs. */
  void require(ElementType type, int... listed) {
    output().require(type);
    for (int input : listed) {
      input(input).require(type);
    }
  }

  /** For a node that only moves or picks values: all its outputs must be coded as this input is. */
  Value moved(int input) {
    for (int output : operator.outputs()) {
      if (!lowering.tensor(output).isCodedLike(input(input))) {
        throw input(input).refusal("has another type, scale or zero point than the output");
      }
    }
    return value(input);
  }

  /** The fused activation that a field of the options names. */
  Clamp fused(int field) {
    return switch (options.choice(field)) {
      case 0 -> Clamp.NONE;
      case 1 -> Clamp.RELU;
      case 2 -> Clamp.RELU_N1_TO_1;
      case 3 -> Clamp.RELU6;
      default -> throw unsupported("fused_activation_function", options.choice(field));
    };
  }

  /** Whether the padding, which is always the first option, is SAME. */
  boolean padsSame() {
    if (options.choice(0) > 1) {
      throw unsupported("padding", options.choice(0));
    }
    return options.choice(0) == 0;
  }

  /** Refuses an option that is not zero. */
  static void requireUnset(String option, int value) {
    if (value != 0) {
      throw unsupported(option, value);
    }
  }

  static Refusal unsupported(String option, Object value) {
    return new Refusal(option + " = " + value + " is not supported");
  }

  /** For a node that one runtime runs, but not as its operator is defined. */
  void refuseOn(Backend backend, String cause) {
    if (graph.departures.backend() == backend) {
      throw new Refusal(backend.title() + " " + cause);
    }
    graph.departures.note(backend, new Departure(name, cause, null));
  }

  /** Whether it works on shapes or counters, which are known at load. */
  boolean isOfIndices() {
    return isConstant() && output().type() == ElementType.INT32;
  }

  boolean isQuantised() {
    return output().isQuantised();
  }

  /** The node as an integer kernel, whose output is clamped so. */
  IntegerNode integer(Clamp clamp) {
    return new IntegerNode(this, output().codes(), clamp, delegation());
  }

  /** Leaves the node to LiteRT's own kernel. */
  void keepFromXnnpack() {
    kept = true;
  }

  /** XNNPACK takes the node only if all its inputs but this one stand in the file. */
  void delegateIfStoredBut(int data) {
    for (int i = 0; i < inputs.size(); i++) {
      kept |= i != data && has(i) && !input(i).isConstant();
    }
  }

  Delegation delegation() {
    boolean deep = inputs.stream().anyMatch(x -> x != null && x.value().rank() > XNNPACK_AXES);
    return kept
        ? Delegation.LEFT
        : deep || lowering.hasLoops() ? Delegation.UNKNOWN : Delegation.TAKEN;
  }

  void give(Value result) {
    results.add(new Held(result, channelsFirst));
  }
}
