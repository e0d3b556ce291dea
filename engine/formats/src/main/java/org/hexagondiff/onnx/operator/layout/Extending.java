package org.hexagondiff.onnx.operator.layout;

import java.util.ArrayList;
import java.util.List;
import org.hexagondiff.lowering.Padding;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;

/** Operators that lengthen an axis. */
public enum Extending implements OnnxOperator {
  CONCAT,
  PAD;

  @Override
  public Value lower(NodeCall call) {
    Value x = call.value(0);
    if (this == CONCAT) {
      List<Value> parts = new ArrayList<>();
      for (int i = 0; i < call.inputCount(); i++) {
        parts.add(call.value(i));
      }
      return call.joined(parts, call.attributes.integer("axis"));
    }
    int[] pads = call.integers("pads", 1, 11);
    int[] axes = call.opset >= 18 && call.has(3) ? call.integers(3) : Shapes.range(x.rank());
    double fill =
        call.opset < 11 ? call.attributes.number("value", 0) : call.has(2) ? call.scalar(2) : 0;
    return call.attributes.choice("mode", Padding.CONSTANT).of(call, x, axes, pads, fill);
  }
}
