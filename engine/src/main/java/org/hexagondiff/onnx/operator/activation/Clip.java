package org.hexagondiff.onnx.operator.activation;

import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.Operator;
import org.hexagondiff.onnx.operator.arithmetic.Binary;
import org.hexagondiff.onnx.operator.arithmetic.Variadic;
import org.hexagondiff.onnx.tensor.Computed;
import org.hexagondiff.onnx.tensor.Constant;
import org.hexagondiff.onnx.tensor.ElementType;
import org.hexagondiff.onnx.tensor.Grid;
import org.hexagondiff.onnx.tensor.Value;

/** {@code min(max(x, lower), upper)}. */
public final class Clip implements Operator {

  @Override
  public Value lower(NodeCall call) {
    Computed x = call.computed(call.value(0));
    double lower = limit(call, "min", 1, -Float.MAX_VALUE);
    double upper = limit(call, "max", 2, Float.MAX_VALUE);
    int clipped = between(call, x.typed(ElementType.FLOAT64), lower, upper).tensor();
    Grid codes = x.type().isFloating() ? null : x.grid();
    boolean halves = x.type() == ElementType.FLOAT16 && call.opset >= 11;
    return new Computed(x.type(), x.shape(), clipped, codes, halves);
  }

  private static double limit(NodeCall call, String attribute, int index, float open) {
    if (call.opset < 11) {
      return call.attributes.number(attribute, open);
    }
    if (!call.has(index)) {
      return open;
    }
    Binary.requireOneType(call.value(0), call.value(index));
    return call.scalar(index);
  }

  /** The largest float32 is how ONNX spells an open side. */
  public static Computed between(NodeCall call, Computed x, double lower, double upper) {
    double[] floor = {lower};
    double[] ceiling = {upper};
    if (Variadic.isModerate(floor) && Variadic.isModerate(ceiling)) {
      return x.next(call.graph.clip(call.name, x.tensor(), floor, ceiling));
    }
    Computed y = x;
    if (Variadic.isModerate(floor)) {
      y = y.next(call.graph.clip(call.name, y.tensor(), floor, null));
    } else if (lower != -Float.MAX_VALUE && lower != Double.NEGATIVE_INFINITY) {
      y = Variadic.MAX.between(call, y, Constant.scalar(lower));
    }
    if (Variadic.isModerate(ceiling)) {
      y = y.next(call.graph.clip(call.name, y.tensor(), null, ceiling));
    } else if (upper != Float.MAX_VALUE && upper != Double.POSITIVE_INFINITY) {
      y = Variadic.MIN.between(call, y, Constant.scalar(upper));
    }
    return y;
  }
}
