package org.hexagondiff.onnx.operator.constant;

import java.util.Arrays;
import java.util.Set;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.Operator;
import org.hexagondiff.onnx.operator.arithmetic.Binary;
import org.hexagondiff.onnx.tensor.Constant;
import org.hexagondiff.onnx.tensor.ElementType;
import org.hexagondiff.onnx.tensor.Shapes;
import org.hexagondiff.onnx.tensor.Value;
import org.jspecify.annotations.Nullable;

/** Operators that are read only where they compute a shape or a weight. */
enum ConstantOnly implements Operator {
  CONSTANT_OF_SHAPE,
  EQUAL,
  WHERE,
  RANGE,
  MOD;

  @Override
  public Value lower(NodeCall call) {
    return switch (this) {
      case CONSTANT_OF_SHAPE -> filled(call);
      case EQUAL -> equal(call);
      case WHERE -> where(call);
      case RANGE -> range(call);
      case MOD -> remainder(call);
    };
  }

  @Override
  public @Nullable String objection(Set<Integer> varying) {
    return varying.isEmpty() ? null : "of a computed tensor";
  }

  @Override
  public boolean isForConstants() {
    return true;
  }

  private static Constant filled(NodeCall call) {
    Constant value =
        call.attributes.has("value")
            ? call.attributes.get("value", Constant.class)
            : Constant.scalar(ElementType.FLOAT32, 0);
    if (value.size() != 1) {
      throw new Refusal("value must be a single number");
    }
    int[] shape = call.integers(0);
    double[] values = call.budget.doubles(Shapes.size(shape));
    Arrays.fill(values, value.at(0));
    return new Constant(value.type(), shape, values);
  }

  private static Constant equal(NodeCall call) {
    Binary.requireOneType(call.value(0), call.value(1));
    int[] shape = Shapes.broadcast(call.value(0).shape(), call.value(1).shape());
    Constant a = call.exact(0).spread(call.budget, shape);
    Constant b = call.exact(1).spread(call.budget, shape);
    double[] values = call.budget.doubles(Shapes.size(shape));
    for (int j = 0; j < values.length; j++) {
      if (a.at(j) == b.at(j) && !a.type().holds(a.at(j))) {
        throw new Refusal("a constant overflows " + a.type());
      }
      values[j] = a.at(j) == b.at(j) ? 1 : 0;
    }
    return new Constant(ElementType.BOOL, shape, values);
  }

  private static Constant where(NodeCall call) {
    Binary.requireOneType(call.value(1), call.value(2));
    int[] shape = Shapes.broadcast(call.value(1).shape(), call.value(2).shape());
    shape = Shapes.broadcast(shape, call.value(0).shape());
    Constant condition = call.exact(0).spread(call.budget, shape);
    Constant yes = call.exact(1).spread(call.budget, shape);
    Constant no = call.exact(2).spread(call.budget, shape);
    double[] values = call.budget.doubles(Shapes.size(shape));
    for (int j = 0; j < values.length; j++) {
      values[j] = condition.at(j) != 0 ? yes.at(j) : no.at(j);
    }
    return new Constant(yes.type(), shape, values);
  }

  private static Constant range(NodeCall call) {
    double start = call.scalar(0);
    double limit = call.scalar(1);
    double step = call.scalar(2);
    if ((int) start != start || (int) limit != limit || (int) step != step || step == 0) {
      throw new Refusal("only a range of 32-bit integers with a non-zero step is supported");
    }
    int count = Shapes.dimension((long) Math.max(0, Math.ceil((limit - start) / step)));
    double[] values = call.budget.doubles(count);
    for (int i = 0; i < count; i++) {
      values[i] = start + i * step;
    }
    return new Constant(call.value(0).type(), new int[] {count}, values);
  }

  private static Constant remainder(NodeCall call) {
    Binary.requireOneType(call.value(0), call.value(1));
    boolean truncated = call.attributes.flag("fmod", false);
    int[] shape = Shapes.broadcast(call.value(0).shape(), call.value(1).shape());
    Constant a = call.exact(0).spread(call.budget, shape);
    Constant b = call.exact(1).spread(call.budget, shape);
    double[] values = call.budget.doubles(Shapes.size(shape));
    for (int j = 0; j < values.length; j++) {
      double rest = a.at(j) % b.at(j);
      values[j] = !truncated && rest * b.at(j) < 0 ? rest + b.at(j) : rest + 0.0;
    }
    return new Constant(a.type(), shape, values);
  }
}
