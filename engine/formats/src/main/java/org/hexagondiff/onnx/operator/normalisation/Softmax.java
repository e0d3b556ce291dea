package org.hexagondiff.onnx.operator.normalisation;

import java.util.Arrays;
import org.hexagondiff.activation.Activations;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.onnx.operator.arithmetic.Binary;
import org.hexagondiff.onnx.operator.reduction.Aggregate;
import org.hexagondiff.onnx.operator.reduction.Reduce;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Folding;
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
    int outer = Shapes.size(x.shape(), 0, first);
    int length = Shapes.size(x.shape(), first, opset < 13 ? x.rank() : first + 1);
    GraphBuilder graph = call.graph;
    if (x.size() == 0) {
      throw new Refusal("its input is empty");
    }
    if (this != INNER && length == x.size() && !graph.isMasked(x.tensor()) && !call.isConstant()) {
      return x.next(
          this == PLAIN
              ? graph.softmax(call.name, x.tensor(), Activations.SOFTPLUS, Activations.SIGMOID)
              : graph.logSoftmax(call.name, x.tensor(), Activations.SOFTPLUS));
    }
    Computed box = x.reshaped(outer, length, x.size() / (outer * length));
    if (this == LOGARITHMIC) {
      Value totals = Reduce.over(call, Aggregate.LOG_SUM_EXP, box, new int[] {1}, true);
      return call.real(Binary.of(call, Folding.SUBTRACT, box, totals)).reshaped(x.shape());
    }
    Computed rows = call.real(call.transposed(box, 0, 2, 1));
    int[] starts = call.budget.ints(x.size() / length + 1L);
    Arrays.setAll(starts, row -> row * length);
    Computed shares = rows.next(graph.softmax(call.name, rows.tensor(), starts));
    return call.real(call.transposed(shares, 0, 2, 1)).reshaped(x.shape());
  }

  /** The softmax along one axis. */
  public static Computed along(NodeCall call, Computed x, int axis) {
    return INNER.of(call, x, axis, 13);
  }
}
