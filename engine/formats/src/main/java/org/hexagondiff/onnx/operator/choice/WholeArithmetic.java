package org.hexagondiff.onnx.operator.choice;

import org.hexagondiff.graph.Refusal;
import org.hexagondiff.lowering.Hull;
import org.hexagondiff.lowering.Reals;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Folding;
import org.hexagondiff.tensor.Value;

/** Add, Sub, Mul or Div, also on computed integers, where these cannot overflow. */
record WholeArithmetic(Folding operation, OnnxOperator general) implements OnnxOperator {
  @Override
  public Value lower(NodeCall call) {
    ElementType type = call.value(0).type();
    if (type.isFloating() || call.isConstant()) {
      return general.lower(call);
    }
    Value.requireOneType(call.value(0), call.value(1));
    Reals reals = new Reals(call);
    Value result =
        operation == Folding.DIVIDE
            ? Division.quotient(call)
            : call.combined(operation, reals.of(call.value(0)), reals.of(call.value(1)));
    Hull hull = Hull.of(call.graph, result);
    if (!hull.isExact() || !hull.isWithin(type.least, type.greatest)) {
      throw new Refusal("arithmetic on a tensor of " + type + " may overflow");
    }
    return reals.exactly(type, result);
  }

  @Override
  public boolean tracksDrift() {
    return general.tracksDrift();
  }
}
