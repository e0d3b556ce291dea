package org.hexagondiff.onnx.operator.arithmetic;

import org.hexagondiff.activation.Activations;
import org.hexagondiff.lowering.Powers;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.Folding;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;

/** Pow, and the operators that stand for one exponent. */
enum Pow implements OnnxOperator {
  GIVEN,
  SQRT,
  RECIPROCAL;

  @Override
  public Value lower(NodeCall call) {
    Value base = call.value(0);
    if (this != GIVEN) {
      return raised(call, base, this == SQRT ? 0.5 : -1);
    }
    Value exponent = call.value(1);
    int[] shape = Shapes.broadcast(base.shape(), exponent.shape());
    if (exponent instanceof Constant powers && powers.isExact() && powers.isUniform()) {
      return raised(call, call.broadcast(base, shape), powers.at(0));
    }
    if (base instanceof Constant bases && exponent instanceof Constant powers) {
      return Folding.POWER.apply(call.budget, bases, powers);
    }
    // As a real function this needs a positive base, which the logarithm's domain ensures.
    Computed logarithm = call.activated(call.real(base), Activations.LOG);
    Value factor = exponent instanceof Constant powers ? powers.typed(base.type()) : exponent;
    Computed product = call.real(call.times(logarithm, factor));
    return call.activated(product, Activations.EXP).typed(base.type());
  }

  private static Value raised(NodeCall call, Value base, double exponent) {
    if (!(base instanceof Constant constant)) {
      return exponent == 1 ? base : Powers.of(call, call.real(base), exponent);
    }
    Constant one = Constant.scalar(base.type(), 1);
    if (exponent == 2) {
      return Folding.MULTIPLY.apply(call.budget, constant, constant);
    }
    if (exponent == -1) {
      return Folding.DIVIDE.apply(call.budget, one, constant);
    }
    return exponent == 0.5 && base.type().isFloating()
        ? Folding.ROOT.apply(call.budget, constant, one)
        : Folding.POWER.apply(call.budget, constant, Constant.scalar(exponent));
  }
}
