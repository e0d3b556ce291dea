package org.hexagondiff.onnx.operator.normalisation;

import org.hexagondiff.graph.Refusal;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.Operator;
import org.hexagondiff.onnx.tensor.Computed;
import org.hexagondiff.onnx.tensor.Shapes;
import org.hexagondiff.onnx.tensor.Value;
import org.hexagondiff.relax.Activations;

/** Softmax and LogSoftmax over a whole tensor. */
public enum Softmax implements Operator {
  PLAIN,
  LOGARITHMIC;

  @Override
  public Value lower(NodeCall call) {
    return of(call, call.real(0), call.opset);
  }

  /** Before opset 13 the operator covers every axis from {@code axis} on. */
  public Computed of(NodeCall call, Computed x, int opset) {
    int axis = Shapes.axis(call.attributes.integer("axis", opset < 13 ? 1 : -1), x.rank());
    int covered = Shapes.size(x.shape(), axis, opset < 13 ? x.rank() : axis + 1);
    if (covered != x.size()) {
      throw new Refusal("a softmax over several rows, as in attention, is not supported");
    }
    return x.next(
        this == PLAIN
            ? call.graph.softmax(call.name, x.tensor(), Activations.SOFTPLUS, Activations.SIGMOID)
            : call.graph.logSoftmax(call.name, x.tensor(), Activations.SOFTPLUS));
  }
}
