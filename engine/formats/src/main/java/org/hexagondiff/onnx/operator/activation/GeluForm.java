package org.hexagondiff.onnx.operator.activation;

import org.hexagondiff.activation.Activations;
import org.hexagondiff.graph.Activation;
import org.hexagondiff.onnx.call.Attributes;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.tensor.Value;

/** Gelu, in the form that its attribute names. */
final class GeluForm implements OnnxOperator {
  @Override
  public Value lower(NodeCall call) {
    String approximation = call.attributes.text("approximate", "none");
    Activation form =
        switch (approximation) {
          case "none" -> Activations.GELU;
          case "tanh" -> Activations.GELU_TANH;
          default -> throw Attributes.unsupported("approximate", approximation);
        };
    return call.activated(call.real(0), form);
  }
}
