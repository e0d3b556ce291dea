package org.hexagondiff.onnx.operator.reduction;

import org.hexagondiff.graph.Refusal;
import org.hexagondiff.lowering.Aggregate;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;

/** A reduction over listed axes, or a global pooling over the spatial ones. */
public record Reduce(Aggregate aggregate, boolean spatial) implements OnnxOperator {
  @Override
  public Value lower(NodeCall call) {
    Value x = call.value(0);
    if (spatial && x.rank() < 3) {
      throw new Refusal("its input has no spatial axis");
    }
    return spatial
        ? aggregate.over(call, x, Shapes.range(2, x.rank()), true)
        : aggregate.over(call, x, axes(call, x.rank()), call.attributes.flag("keepdims", true));
  }

  /** The listed axes. None stands for all, unless an attribute says otherwise. */
  public int[] axes(NodeCall call, int rank) {
    int since = aggregate == Aggregate.SUM ? 13 : 18;
    int[] axes = call.integers("axes", 1, since, new int[0]);
    boolean idle = call.opset >= since && call.attributes.flag("noop_with_empty_axes", false);
    return axes.length > 0 || idle ? axes : Shapes.range(rank);
  }
}
