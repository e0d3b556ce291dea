package org.hexagondiff.onnx.operator.fused;

import org.hexagondiff.lowering.Normalisations;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;

/** A residual sum with the LayerNorm or RMSNorm after it. The sum is its fourth output. */
enum SkipNorm implements OnnxOperator {
  LAYER,
  RMS;

  @Override
  public Value lower(NodeCall call) {
    Value sum = call.real(0);
    int bias = this == LAYER ? 4 : 3;
    if (call.has(bias)) {
      sum = plus(call, sum, bias);
    }
    Computed total = call.real(plus(call, sum, 1));
    call.addOutput(null);
    call.addOutput(null);
    call.addOutput(call.outputCount > 3 ? total : null);
    double epsilon = call.attributes.number("epsilon", 1e-12f);
    Computed normal =
        Normalisations.standardised(
            call, total, Shapes.axis(-1, total.rank()), this == LAYER, epsilon);
    return Normalisations.rescaled(
        call, normal, call.value(2), this == LAYER && call.has(3) ? call.value(3) : null);
  }

  private static Value plus(NodeCall call, Value x, int index) {
    Shapes.requireBroadcast(call.value(index).shape(), x.shape());
    return call.plus(x, call.value(index));
  }
}
