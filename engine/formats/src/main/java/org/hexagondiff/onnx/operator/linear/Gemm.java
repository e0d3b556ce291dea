package org.hexagondiff.onnx.operator.linear;

import org.hexagondiff.graph.Refusal;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.onnx.operator.arithmetic.Binary;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Folding;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;

/** {@code alpha * A * B + beta * C}, with either factor transposed. */
public final class Gemm implements OnnxOperator {
  @Override
  public Value lower(NodeCall call) {
    Value a = matrix(call, 0, "transA");
    Value b = matrix(call, 1, "transB");
    if (a.shape()[1] != b.shape()[0] || a.size() == 0 || b.size() == 0) {
      throw Shapes.mismatch(a.shape(), b.shape());
    }
    double alpha = call.attributes.number("alpha", 1);
    double beta = call.attributes.number("beta", 1);
    Value c = call.has(2) ? times(call, call.value(2), beta) : Constant.scalar(a.type(), 0);
    Shapes.requireBroadcast(c.shape(), new int[] {a.shape()[0], b.shape()[1]});
    if (b instanceof Constant weights
        && c instanceof Constant bias
        && Shapes.raised(c.shape(), 2)[0] == 1) {
      return MatMul.rowsTimes(call, a, (Constant) times(call, weights, alpha), bias);
    }
    return Binary.of(call, Folding.ADD, times(call, MatMul.product(call, a, b), alpha), c);
  }

  private static Value matrix(NodeCall call, int index, String transposed) {
    Value value = call.value(index);
    if (value.rank() != 2) {
      throw new Refusal("input " + (index + 1) + " has " + value.rank() + " dimensions, not 2");
    }
    return call.attributes.flag(transposed, false) ? call.transposed(value, 1, 0) : value;
  }

  /** The factor is applied inside the operator, so it adds no float16 rounding of its own. */
  public static Value times(NodeCall call, Value value, double factor) {
    if (factor == 1) {
      return value;
    }
    if (value instanceof Constant constant) {
      Constant real = constant.typed(ElementType.FLOAT64);
      return Folding.MULTIPLY.apply(call.budget, real, Constant.scalar(factor));
    }
    return call.scaled(call.real(value), Constant.scalar(factor));
  }
}
