package org.hexagondiff.onnx.operator.constant;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Folding;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;

/** Operators that are read only where they compute a shape or a weight. */
enum ConstantOnly implements OnnxOperator {
  CONSTANT_OF_SHAPE,
  NON_ZERO,
  RANGE,
  MOD;

  @Override
  public Value lower(NodeCall call) {
    return switch (this) {
      case CONSTANT_OF_SHAPE -> filled(call);
      case NON_ZERO -> nonZero(call);
      case RANGE -> range(call);
      case MOD -> remainder(call);
    };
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

  private static Constant nonZero(NodeCall call) {
    Constant x = call.exact(0);
    int[] found = IntStream.range(0, x.size()).filter(j -> x.at(j) != 0).toArray();
    int[] shape = x.rank() == 0 ? new int[] {1} : x.shape();
    double[] values = call.budget.doubles((long) shape.length * found.length);
    for (int axis = 0; axis < shape.length; axis++) {
      int stride = Shapes.size(shape, axis + 1, shape.length);
      for (int i = 0; i < found.length; i++) {
        int coordinate = found[i] / stride % shape[axis];
        values[axis * found.length + i] = coordinate;
      }
    }
    return new Constant(ElementType.INT64, new int[] {shape.length, found.length}, values);
  }

  /** Runtimes add the step again and again, so a range of fractions drifts with its length. */
  private static Constant range(NodeCall call) {
    double start = call.scalar(0);
    double limit = call.scalar(1);
    double step = call.scalar(2);
    double length = Math.max(0, Math.ceil((limit - start) / step));
    if (!Double.isFinite(length) || !Double.isFinite(start + step)) {
      throw new Refusal("a range needs finite ends and a step other than zero");
    }
    int[] shape = {Shapes.dimension((long) length)};
    double[] counts = call.budget.doubles(shape[0], i -> i);
    Constant steps =
        Folding.MULTIPLY.apply(
            call.budget, new Constant(call.value(0).type(), shape, counts), Constant.scalar(step));
    Constant values = Folding.ADD.apply(call.budget, steps, Constant.scalar(start));
    return values.drifting(values.drift() * shape[0]);
  }

  private static Constant remainder(NodeCall call) {
    Value.requireOneType(call.value(0), call.value(1));
    boolean truncated = call.attributes.flag("fmod", false);
    int[] shape = Shapes.broadcast(call.value(0).shape(), call.value(1).shape());
    Constant a = call.exact(0).spread(call.budget, shape);
    Constant b = call.exact(1).spread(call.budget, shape);
    double[] values = call.budget.doubles(Shapes.size(shape));
    for (int j = 0; j < values.length; j++) {
      double rest = a.at(j) % b.at(j);
      if (Double.isNaN(rest) || !a.type().holds(a.at(j))) {
        throw new Refusal("the remainder of " + a.at(j) + " by " + b.at(j) + " is out of range");
      }
      values[j] = !truncated && rest * b.at(j) < 0 ? rest + b.at(j) : rest + 0.0;
    }
    return new Constant(a.type(), shape, values);
  }
}
