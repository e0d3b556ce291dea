package org.hexagondiff.onnx.operator.activation;

import org.hexagondiff.graph.Activation;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Value;

/** An activation with no attributes. */
public record Activate(Activation activation) implements OnnxOperator {
  @Override
  public Value lower(NodeCall call) {
    Computed x = call.real(0);
    Computed y = call.activated(x, activation);
    boolean picks = activation instanceof Rectifier rectifier && rectifier.leak() == 0;
    return picks ? x.picked(x.shape(), y.tensor()) : y;
  }
}
