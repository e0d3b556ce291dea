package org.hexagondiff.onnx.operator.normalisation;

import org.hexagondiff.lowering.Normalisations;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;

/** Softmax and LogSoftmax. */
public enum Softmax implements OnnxOperator {
  PLAIN,
  /** One that does not give the model's class probabilities. */
  INNER,
  LOGARITHMIC;

  @Override
  public Value lower(NodeCall call) {
    int axis = call.attributes.integer("axis", call.opset < 13 ? 1 : -1);
    return of(call, call.real(0), axis, call.opset);
  }

  /** Before opset 13 the operator covers every axis from {@code axis} on. */
  public Computed of(NodeCall call, Computed x, int axis, int opset) {
    int first = Shapes.axis(axis, x.rank());
    Computed rows = (Computed) x.grouped(first, opset < 13 ? x.rank() : first + 1);
    Computed result =
        switch (this) {
          case PLAIN -> Normalisations.probabilities(call, rows, 1);
          case INNER -> Normalisations.softmax(call, rows, 1);
          case LOGARITHMIC -> Normalisations.logSoftmax(call, rows, 1);
        };
    return result.reshaped(x.shape());
  }
}
