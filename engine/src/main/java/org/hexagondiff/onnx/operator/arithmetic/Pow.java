package org.hexagondiff.onnx.operator.arithmetic;

import java.util.Set;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.Operator;
import org.hexagondiff.onnx.tensor.Constant;
import org.hexagondiff.onnx.tensor.Folding;
import org.hexagondiff.onnx.tensor.Shapes;
import org.hexagondiff.onnx.tensor.Value;
import org.hexagondiff.relax.Activations;
import org.jspecify.annotations.Nullable;

/** A square, or the square root of a constant. */
final class Pow implements Operator {
  @Override
  public Value lower(NodeCall call) {
    double exponent = call.scalar(1);
    Value base = call.value(0);
    base = base.reshaped(Shapes.broadcast(base.shape(), call.value(1).shape()));
    if (exponent == 1) {
      return base;
    }
    if (exponent == 2) {
      return base instanceof Constant constant
          ? Folding.MULTIPLY.apply(call.budget, constant, constant)
          : call.activated(call.real(base), Activations.SQUARE);
    }
    if (exponent == 0.5 && base instanceof Constant && base.type().isFloating()) {
      return Folding.ROOT.apply(call.budget, (Constant) base, Constant.scalar(1));
    }
    throw new Refusal("the exponent " + exponent + " is not supported");
  }

  @Override
  public @Nullable String objection(Set<Integer> varying) {
    return varying.contains(1) ? "with a computed exponent" : null;
  }
}
