package org.hexagondiff.onnx.operator;

import org.hexagondiff.graph.Activation;
import org.hexagondiff.graph.Refusal;

/** {@code outer * f(inner * x)}: what is left of an activation that several nodes spell out. */
public record Gated(Constant outer, Activation activation, Constant inner) implements Operator {
  @Override
  public Value lower(Call call) {
    Computed x = call.real(0);
    if (x.type() == ElementType.FLOAT16) {
      throw new Refusal(
          "a spelt-out "
              + activation.name()
              + " in float16 is not supported: it is a product of two rounded tensors");
    }
    return of(call, x);
  }

  Computed of(Call call, Computed x) {
    return call.scaled(call.activated(call.scaled(x, inner), activation), outer);
  }
}
