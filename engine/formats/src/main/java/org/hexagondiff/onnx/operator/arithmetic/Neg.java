package org.hexagondiff.onnx.operator.arithmetic;

import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.Folding;
import org.hexagondiff.tensor.Value;

/** Negation, which is exact in every type. */
final class Neg implements OnnxOperator {
  @Override
  public Value lower(NodeCall call) {
    Constant minus = Constant.scalar(-1);
    if (call.value(0) instanceof Constant constant) {
      return Folding.MULTIPLY.apply(call.budget, constant, minus);
    }
    Computed x = call.real(0);
    return new Computed(x.type(), x.shape(), call.scaled(x, minus).tensor(), null, x.halves());
  }
}
