package org.hexagondiff.onnx.operator.activation;

import org.hexagondiff.graph.Activation;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.onnx.call.Attributes;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.Operator;
import org.hexagondiff.onnx.operator.arithmetic.Binary;
import org.hexagondiff.onnx.tensor.Computed;
import org.hexagondiff.onnx.tensor.Constant;
import org.hexagondiff.onnx.tensor.Folding;
import org.hexagondiff.onnx.tensor.Shapes;
import org.hexagondiff.onnx.tensor.Value;
import org.hexagondiff.relax.Activations;

/** Activations that take attributes or slopes. */
public enum Parametric implements Operator {
  LEAKY_RELU,
  PRELU,
  HARD_SIGMOID,
  GELU;

  @Override
  public Value lower(NodeCall call) {
    Computed x = call.real(0);
    Attributes attributes = call.attributes;
    return switch (this) {
      case LEAKY_RELU -> leaky(call, x, attributes.number("alpha", 0.01f));
      case PRELU -> sloped(call, x, call.constant(1));
      case HARD_SIGMOID ->
          hardSigmoid(call, x, attributes.number("alpha", 0.2f), attributes.number("beta", 0.5f));
      case GELU -> call.activated(x, gelu(attributes.text("approximate", "none")));
    };
  }

  public static Computed leaky(NodeCall call, Computed x, double leak) {
    if (!Double.isFinite(leak)) {
      throw new Refusal("the slope is " + leak);
    }
    return call.activated(x, new Rectifier(leak + 0.0));
  }

  public static Computed hardSigmoid(NodeCall call, Computed x, double alpha, double beta) {
    Computed line = call.affine(x, Constant.scalar(alpha), Constant.scalar(beta));
    return Clip.between(call, line, 0, 1);
  }

  private static Value sloped(NodeCall call, Computed x, Constant slopes) {
    Shapes.requireBroadcast(slopes.shape(), x.shape());
    if (slopes.size() == 1 && slopes.isExact()) {
      return leaky(call, x, slopes.at(0));
    }
    Computed below = call.activated(call.scaled(x, Constant.scalar(-1)), Rectifier.RELU);
    Computed above = call.activated(x, Rectifier.RELU);
    return Binary.of(call, Folding.SUBTRACT, above, call.scaled(below, slopes));
  }

  private static Activation gelu(String approximation) {
    return switch (approximation) {
      case "none" -> Activations.GELU;
      case "tanh" -> Activations.GELU_TANH;
      default -> throw Attributes.unsupported("approximate", approximation);
    };
  }
}
