package org.hexagondiff.onnx.operator.choice;

import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;

/** ArgMax and ArgMin. */
enum Winner implements OnnxOperator {
  LARGEST,
  SMALLEST;

  @Override
  public Value lower(NodeCall call) {
    Value x = call.value(0);
    int axis = Shapes.axis(call.attributes.integer("axis", 0), x.rank());
    boolean last = call.opset >= 12 && call.attributes.flag("select_last_index", false);
    Reals reals = new Reals(call);
    Value indices = Podium.of(reals, x, axis, 1, this == LARGEST, !last).indices();
    if (!call.attributes.flag("keepdims", true)) {
      indices =
          indices.reshaped(Shapes.without(x.shape(), Shapes.marked(new int[] {axis}, x.rank())));
    }
    return reals.exactly(ElementType.INT64, indices);
  }
}
