package org.hexagondiff.onnx.operator.activation;

import org.hexagondiff.graph.Activation;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.Operator;
import org.hexagondiff.onnx.tensor.Computed;
import org.hexagondiff.onnx.tensor.Constant;
import org.hexagondiff.onnx.tensor.ElementType;
import org.hexagondiff.onnx.tensor.Value;

/** {@code outer * f(inner * x)}: what is left of an activation that several nodes spell out. */
public record Gated(Constant outer, Activation activation, Constant inner) implements Operator {
  @Override
  public Value lower(NodeCall call) {
    Computed x = call.real(0);
    if (x.type() == ElementType.FLOAT16) {
      throw new Refusal(
          "a spelt-out "
              + activation.name()
              + " in float16 is not supported: it is a product of two rounded tensors");
    }
    return of(call, x);
  }

  public Computed of(NodeCall call, Computed x) {
    return call.scaled(call.activated(call.scaled(x, inner), activation), outer);
  }
}
