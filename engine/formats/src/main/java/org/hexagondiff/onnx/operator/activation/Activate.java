package org.hexagondiff.onnx.operator.activation;

import org.hexagondiff.graph.Activation;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.tensor.Value;

/** An activation with no attributes. */
public record Activate(Activation activation) implements OnnxOperator {
  @Override
  public Value lower(NodeCall call) {
    return call.activated(call.real(0), activation);
  }
}
