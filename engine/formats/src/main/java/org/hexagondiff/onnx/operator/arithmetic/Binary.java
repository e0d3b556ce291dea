package org.hexagondiff.onnx.operator.arithmetic;

import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.tensor.Folding;
import org.hexagondiff.tensor.Value;

/** Add, Sub, Mul and Div, with broadcasting. */
public record Binary(Folding operation) implements OnnxOperator {
  @Override
  public Value lower(NodeCall call) {
    Value a = call.value(0);
    Value b = call.value(1);
    Value.requireOneType(a, b);
    return call.combined(operation, a, b);
  }

  @Override
  public boolean tracksDrift() {
    return true;
  }
}
