package org.hexagondiff.onnx;

import static org.hexagondiff.onnx.LastNodes.kind;

import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.hexagondiff.query.ScoreRows;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;
import org.jspecify.annotations.Nullable;

/** Finds which of the last nodes before a model's scores keep the order within each row. */
final class OrderTrace {
  private final LastNodes nodes;
  private final int opset;
  private final ScoreRows rows;

  OrderTrace(LastNodes nodes, int opset, ScoreRows rows) {
    this.nodes = nodes;
    this.opset = opset;
    this.rows = rows;
  }

  /** The tensor whose exact softmax this is, or else itself. */
  String underSoftmax(String name) {
    Step step = nodes.producer(nodes.unwrapped(name));
    return step != null && kind(step).equals("Softmax") && nodes.isExact(step) && coversRow(step)
        ? step.inputs().get(0)
        : name;
  }

  /** Whether this is a softmax of each row or its logarithm, perhaps rounded. */
  boolean endsInSoftmax(String name) {
    Step step =
        nodes.producer(nodes.followed(name, at -> nodes.rounds(at) ? at.inputs().get(0) : null));
    if (step != null && kind(step).equals("QLinearSoftmax")) {
      return coversRow(step, -1, nodes.attributes(step).integer("opset") < 13);
    }
    return step != null && Set.of("Softmax", "LogSoftmax").contains(kind(step)) && coversRow(step);
  }

  /** The earliest tensor of which this is a strictly increasing map, the same throughout a row. */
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
      case "PRelu" -> isCommon(step, other) && nodes.isPositive(other) ? x : null;
      case "Pow" ->
          nodes.common(other) > 0 && (nodes.common(other) % 2 == 1 || nodes.isPositive(x))
              ? sameSize(step, x)
              : null;
      case "Scaler" ->
          listed(step, "scale") > 0 && !Double.isNaN(listed(step, "offset")) ? x : null;
      case "LpNormalization" -> coversRow(step, -1, false) ? x : null;
      case "LeakyRelu", "Elu", "Celu", "Selu" -> risesEverywhere(step) ? x : null;
      case "Softmax", "LogSoftmax" -> coversRow(step) ? x : null;
      case "Log", "Sqrt" -> nodes.isPositive(x) ? x : null;
      case "Normalizer" ->
          (nodes.isPositive(x) || !nodes.attributes(step).text("norm", "MAX").equals("MAX"))
                  && leadsWithRows(x)
              ? x
              : null;
      case "Sub" -> isCommon(step, other) ? sameSize(step, x) : null;
      case "Div" -> isCommon(step, other) && nodes.isPositive(other) ? sameSize(step, x) : null;
      case "Add" -> either(step, term -> isCommon(step, term));
      case "Mul" -> either(step, factor -> isCommon(step, factor) && nodes.isPositive(factor));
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

  private boolean coversRow(Step softmax) {
    return coversRow(softmax, opset < 13 ? 1 : -1, opset < 13);
  }

  /** Whether the node's axis, or all from it {@code onwards}, hold just the values of a row. */
  private boolean coversRow(Step step, int usualAxis, boolean onwards) {
    Computed x = nodes.computed(step.inputs().get(0));
    if (x == null || x.size() == 1) {
      return false;
    }
    int axis = Shapes.axis(nodes.attributes(step).integer("axis", usualAxis), x.rank());
    return holdRow(x.shape(), axis, onwards ? x.rank() : axis + 1);
  }

  private boolean holdRow(int[] shape, int from, int to) {
    return Shapes.size(shape, from, to) * rows.count() == Shapes.size(shape)
        && Shapes.size(shape, to, shape.length) == rows.stride();
  }

  private boolean leadsWithRows(String name) {
    Computed x = nodes.computed(name);
    return x != null && holdRow(x.shape(), x.rank() < 2 ? 0 : 1, x.rank());
  }

  /** Whether a node's operand is one number for all scores of a row. */
  private boolean isCommon(Step user, String name) {
    Step step = nodes.producer(name);
    Value operand =
        nodes.lowering.lowered(
            step != null && kind(step).equals("Expand") ? step.inputs().get(0) : name);
    Computed result = nodes.computed(user.outputs().get(0));
    if (operand == null || result == null) {
      return false;
    }
    if (operand.size() == 1 || !Double.isNaN(nodes.common(name))) {
      return true;
    }
    for (int axis = 0; axis < result.rank(); axis++) {
      int own = axis - result.rank() + operand.rank();
      if (holdRow(result.shape(), axis, axis + 1) && (own < 0 || operand.shape()[own] == 1)) {
        return true;
      }
    }
    return false;
  }

  /** The one number that an attribute lists, or NaN. */
  private double listed(Step step, String attribute) {
    float[] numbers = nodes.attributes(step).get(attribute, float[].class);
    return IntStream.range(0, numbers.length).allMatch(i -> numbers[i] == numbers[0])
        ? numbers[0]
        : Double.NaN;
  }
}
