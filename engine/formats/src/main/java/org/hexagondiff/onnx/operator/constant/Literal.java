package org.hexagondiff.onnx.operator.constant;

import org.hexagondiff.graph.Refusal;
import org.hexagondiff.onnx.call.Attributes;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Value;

/** Operators whose result is a constant whatever they read. */
enum Literal implements OnnxOperator {
  CONSTANT,
  SHAPE,
  SIZE,
  EYE_LIKE,
  /** A tensor of real numbers has none. PyTorch guards its attention with this. */
  IS_NAN;

  @Override
  public Value lower(NodeCall call) {
    return switch (this) {
      case CONSTANT -> constant(call.attributes);
      case SHAPE -> shape(call);
      case EYE_LIKE -> identity(call);
      case IS_NAN ->
          new Constant(
              ElementType.BOOL, call.value(0).shape(), call.budget.doubles(call.value(0).size()));
      case SIZE -> Constant.scalar(ElementType.INT64, call.value(0).size());
    };
  }

  @Override
  public boolean readsValuesOf(int input) {
    return false;
  }

  private static Constant constant(Attributes attributes) {
    if (attributes.has("value_float")) {
      return Constant.scalar(ElementType.FLOAT32, attributes.number("value_float", 0));
    }
    if (attributes.has("value_int")) {
      return Constant.scalar(
          ElementType.INT64, attributes.get("value_int", Long.class).doubleValue());
    }
    if (attributes.has("value_floats")) {
      return attributes.floats("value_floats");
    }
    if (attributes.has("value_ints")) {
      return attributes.longs("value_ints");
    }
    if (!attributes.has("value")) {
      attributes.requireAllRead();
    }
    return attributes.get("value", Constant.class);
  }

  private static Constant shape(NodeCall call) {
    int[] shape = call.value(0).shape();
    int start = clamped(call.attributes.integer("start", 0), shape.length);
    int end = clamped(call.attributes.integer("end", shape.length), shape.length);
    double[] values = new double[Math.max(0, end - start)];
    for (int a = 0; a < values.length; a++) {
      values[a] = shape[start + a];
    }
    return new Constant(ElementType.INT64, new int[] {values.length}, values);
  }

  private static Constant identity(NodeCall call) {
    Value like = call.value(0);
    if (like.rank() != 2) {
      throw new Refusal("its input has " + like.rank() + " dimensions, not 2");
    }
    int columns = like.shape()[1];
    int diagonal = call.attributes.integer("k", 0);
    double[] values =
        call.budget.doubles(like.size(), j -> j % columns - j / columns == diagonal ? 1 : 0);
    return new Constant(
        ElementType.of(call.attributes.integer("dtype", like.type().code())), like.shape(), values);
  }

  private static int clamped(int axis, int rank) {
    return Math.max(0, Math.min(rank, axis < 0 ? axis + rank : axis));
  }
}
