package org.hexagondiff.onnx.operator.activation;

import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;

/** PRelu: a leak for each neuron. */
final class SlopedRelu implements OnnxOperator {
  @Override
  public Value lower(NodeCall call) {
    Computed x = call.real(0);
    Value slopes = call.value(1);
    Shapes.requireBroadcast(slopes.shape(), x.shape());
    if (slopes instanceof Constant leak && leak.size() == 1 && leak.isExact()) {
      return Parametric.LEAKY_RELU.of(call, x, leak.at(0), 0);
    }
    Computed below = call.activated(call.scaled(x, Constant.scalar(-1)), Rectifier.RELU);
    Computed above = call.activated(x, Rectifier.RELU);
    Value leaked =
        slopes instanceof Constant leaks ? call.scaled(below, leaks) : call.times(below, slopes);
    return call.minus(above, leaked);
  }
}
