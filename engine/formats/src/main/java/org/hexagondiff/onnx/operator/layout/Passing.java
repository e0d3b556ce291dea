package org.hexagondiff.onnx.operator.layout;

import org.hexagondiff.graph.Refusal;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.tensor.Value;

/** Operators that return their input. */
enum Passing implements OnnxOperator {
  IDENTITY,
  DROPOUT,
  /** It only labels the scores, which stay in their order. */
  ZIP_MAP;

  @Override
  public Value lower(NodeCall call) {
    if (this == DROPOUT) {
      call.attributes.irrelevant("ratio");
      call.attributes.irrelevant("seed");
      if (call.has(1)) {
        call.value(1);
      }
      if (call.has(2) && call.scalar(2) != 0) {
        throw new Refusal("training mode is not supported: export the model for inference");
      }
    } else if (this == ZIP_MAP) {
      call.attributes.irrelevant("classlabels_int64s");
      call.attributes.irrelevant("classlabels_strings");
    }
    return call.value(0);
  }
}
