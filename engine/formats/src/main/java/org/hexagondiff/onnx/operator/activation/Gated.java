package org.hexagondiff.onnx.operator.activation;

import org.hexagondiff.graph.Activation;
import org.hexagondiff.lowering.NodeBuilder;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.Value;

/** {@code outer * f(inner * x)}: what is left of an activation that several nodes spell out. */
public record Gated(Constant outer, Activation activation, Constant inner) implements OnnxOperator {
  @Override
  public Value lower(NodeCall call) {
    return of(call, call.real(0));
  }

  public Computed of(NodeBuilder call, Computed x) {
    return call.scaled(call.activated(call.scaled(x, inner), activation), outer);
  }
}
