package org.hexagondiff.onnx;

import static org.hexagondiff.onnx.LastNodes.kind;

import java.util.Arrays;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.Shapes;
import org.jspecify.annotations.Nullable;

/** Finds which of the last nodes before a model's scores keep their order. */
final class OrderTrace {
  private final LastNodes nodes;
  private final int opset;

  OrderTrace(LastNodes nodes, int opset) {
    this.nodes = nodes;
    this.opset = opset;
  }

  /** The tensor whose exact softmax this is, or else itself. */
  String underSoftmax(String name) {
    Step step = nodes.producer(nodes.unwrapped(name));
    return step != null && kind(step).equals("Softmax") && nodes.isExact(step) && coversAll(step)
        ? step.inputs().get(0)
        : name;
  }

  /** The earliest tensor of which this is a strictly increasing map, the same for all values. */
  String underIncreasing(String name) {
    return nodes.followed(name, this::increasing);
  }

  /** The same, but also through roundings, which keep the order except that they make ties. */
  String underMonotonic(String name) {
    return nodes.followed(
        name, step -> nodes.rounds(step) ? step.inputs().get(0) : increasing(step));
  }

  private @Nullable String increasing(Step step) {
    if (!nodes.isExact(step)) {
      return null;
    }
    String x = step.inputs().get(0);
    String other = step.inputs().get(step.inputs().size() - 1);
    return switch (kind(step)) {
      case "Sigmoid", "Tanh", "Exp", "Softplus", "Softsign", "Atan", "Erf", "Sinh", "Asinh" ->
          sameSize(step, x);
      case "PRelu" -> isCommon(other) && nodes.isPositive(other) ? x : null;
      case "Pow" ->
          nodes.common(other) > 0 && (nodes.common(other) % 2 == 1 || nodes.isPositive(x))
              ? sameSize(step, x)
              : null;
      case "Scaler" ->
          listed(step, "scale") > 0 && !Double.isNaN(listed(step, "offset")) ? x : null;
      case "LpNormalization" -> coversAll(step, -1, false) ? x : null;
      case "LeakyRelu", "Elu", "Celu", "Selu" -> risesEverywhere(step) ? x : null;
      case "Softmax", "LogSoftmax" -> coversAll(step) ? x : null;
      case "Log", "Sqrt" -> nodes.isPositive(x) ? x : null;
      case "Normalizer" ->
          (nodes.isPositive(x) || !nodes.attributes(step).text("norm", "MAX").equals("MAX"))
                  && isOneRow(x)
              ? x
              : null;
      case "Sub" -> isCommon(other) ? sameSize(step, x) : null;
      case "Div" -> isCommon(other) && nodes.isPositive(other) ? sameSize(step, x) : null;
      case "Add" -> either(step, this::isCommon);
      case "Mul" -> either(step, factor -> isCommon(factor) && nodes.isPositive(factor));
      default -> null;
    };
  }

  private @Nullable String either(Step step, Predicate<String> common) {
    int side = common.test(step.inputs().get(1)) ? 0 : 1;
    return common.test(step.inputs().get(1 - side))
        ? sameSize(step, step.inputs().get(side))
        : null;
  }

  private @Nullable String sameSize(Step step, String name) {
    Computed before = nodes.computed(name);
    Computed after = nodes.computed(step.outputs().get(0));
    return before != null && after != null && before.size() == after.size() ? name : null;
  }

  private boolean risesEverywhere(Step step) {
    return nodes.attributes(step).number("alpha", 1) > 0
        && nodes.attributes(step).number("gamma", 1) > 0;
  }

  private boolean coversAll(Step softmax) {
    return coversAll(softmax, opset < 13 ? 1 : -1, opset < 13);
  }

  /** Whether the node's axis, or all from it {@code onwards}, hold every value. */
  private boolean coversAll(Step step, int usualAxis, boolean onwards) {
    Computed x = nodes.computed(step.inputs().get(0));
    if (x == null || x.size() == 1) {
      return false;
    }
    int axis = Shapes.axis(nodes.attributes(step).integer("axis", usualAxis), x.rank());
    return Shapes.size(x.shape(), axis, onwards ? x.rank() : axis + 1) == x.size();
  }

  private boolean isOneRow(String name) {
    Computed x = nodes.computed(name);
    return x != null && (x.rank() < 2 || x.shape()[0] == 1);
  }

  /** Whether an operand is one number for all scores. */
  private boolean isCommon(String name) {
    if (nodes.lowering.lowered(name) instanceof Constant constant) {
      double[] values = constant.values();
      return values.length == 1
          || (constant.isExact() && Arrays.stream(values).allMatch(value -> value == values[0]));
    }
    Step step = nodes.producer(name);
    Computed x =
        nodes.computed(step != null && kind(step).equals("Expand") ? step.inputs().get(0) : name);
    return x != null && x.size() == 1;
  }

  /** The one number that an attribute lists, or NaN. */
  private double listed(Step step, String attribute) {
    float[] numbers = nodes.attributes(step).get(attribute, float[].class);
    return IntStream.range(0, numbers.length).allMatch(i -> numbers[i] == numbers[0])
        ? numbers[0]
        : Double.NaN;
  }
}
