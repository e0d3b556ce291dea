package org.hexagondiff.onnx.operator.normalisation;

import java.util.Arrays;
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
    int[] merged = Arrays.copyOf(x.shape(), first + 1);
    merged[first] = Shapes.size(x.shape(), first, x.rank());
    Computed rows = opset < 13 ? x.reshaped(merged) : x;
    Computed result =
        switch (this) {
          case PLAIN -> Normalisations.probabilities(call, rows, first);
          case INNER -> Normalisations.softmax(call, rows, first);
          case LOGARITHMIC -> Normalisations.logSoftmax(call, rows, first);
        };
    return result.reshaped(x.shape());
  }
}
