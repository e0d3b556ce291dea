package org.hexagondiff.onnx.operator.normalisation;

import org.hexagondiff.graph.MemoryBudget;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Folding;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;

/** Inference-mode batch normalisation. It takes two layers, since one folded bias would round. */
final class BatchNormalization implements OnnxOperator {
  @Override
  public Value lower(NodeCall call) {
    Computed x = call.real(0);
    call.attributes.irrelevant("momentum");
    call.attributes.require("spatial", 1);
    call.attributes.require("training_mode", 0);
    if (call.outputCount > 1) {
      throw new Refusal("training mode is not supported: export the model for inference");
    }
    MemoryBudget budget = call.budget;
    Constant one = Constant.scalar(1);
    Constant epsilon = Constant.scalar(call.attributes.number("epsilon", 1e-5f));
    Constant variance = Folding.ADD.apply(budget, perChannel(call, 4, x), epsilon);
    Constant deviation = Folding.ROOT.apply(budget, variance, one);
    Constant scale = Folding.DIVIDE.apply(budget, perChannel(call, 1, x), deviation);
    Constant shift = Folding.MULTIPLY.apply(budget, perChannel(call, 3, x), Constant.scalar(-1));
    return call.affine(call.affine(x, one, shift), scale, perChannel(call, 2, x));
  }

  private static Constant perChannel(NodeCall call, int index, Computed x) {
    Constant values = call.constant(index).typed(ElementType.FLOAT64);
    int channels = x.rank() < 2 ? 1 : x.shape()[1];
    if (values.size() != channels) {
      throw Shapes.mismatch(x.shape(), values.shape());
    }
    int[] ones = Shapes.filled(x.rank(), 1);
    return values.reshaped(x.rank() < 2 ? ones : Shapes.with(ones, 1, channels));
  }
}
