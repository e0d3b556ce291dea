package org.hexagondiff.onnx.operator;

import org.hexagondiff.graph.Activation;
import org.hexagondiff.graph.Rectifier;

/** An activation with no attributes. */
record Activate(Activation activation) implements Operator {
  @Override
  public Value lower(Call call) {
    Computed x = call.real(0);
    Computed y = call.activated(x, activation);
    boolean picks = activation instanceof Rectifier rectifier && rectifier.leak() == 0;
    return picks ? x.picked(x.shape(), y.tensor()) : y;
  }
}
