package org.hexagondiff.onnx.operator.layout;

import java.util.ArrayList;
import java.util.List;
import org.hexagondiff.lowering.Padding;
import org.hexagondiff.onnx.call.Form;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.onnx.call.OperatorTable;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;

/** The table of this family, and the operators that lengthen an axis. */
public enum LayoutOperators implements OnnxOperator {
  CONCAT,
  PAD;

  public static void addTo(OperatorTable table) {
    table.put("Identity", Reshaping.IDENTITY, Form.REARRANGEMENT);
    table.put("Dropout", Reshaping.DROPOUT, Form.ELEMENTWISE);
    table.put("ai.onnx.ml.ZipMap", Reshaping.ZIP_MAP);
    table.put("Reshape", Reshaping.RESHAPE, Form.REARRANGEMENT);
    table.put("Flatten", Reshaping.FLATTEN, Form.REARRANGEMENT);
    table.put("Squeeze", Reshaping.SQUEEZE, Form.REARRANGEMENT);
    table.put("Unsqueeze", Reshaping.UNSQUEEZE, Form.REARRANGEMENT);
    table.put("Transpose", Rearranging.TRANSPOSE, Form.REARRANGEMENT);
    table.put("Expand", Rearranging.EXPAND, Form.REARRANGEMENT);
    table.put("Gather", Rearranging.GATHER, Form.REARRANGEMENT);
    table.put("Slice", Rearranging.SLICE, Form.REARRANGEMENT);
    table.put("Split", Rearranging.SPLIT, Form.REARRANGEMENT);
    table.put("Trilu", Rearranging.TRILU);
    table.put("Tile", Rearranging.TILE, Form.REARRANGEMENT);
    table.put("Where", Placing.WHERE, Form.ELEMENTWISE);
    table.put("GatherElements", Placing.GATHER_ELEMENTS);
    table.put("GatherND", Placing.GATHER_ND);
    table.put("ScatterElements", Placing.SCATTER_ELEMENTS);
    table.put("ScatterND", Placing.SCATTER_ND);
    table.put("TensorScatter", Placing.TENSOR_SCATTER);
    table.put("DepthToSpace", Rearranging.DEPTH_TO_SPACE);
    table.put("SpaceToDepth", Rearranging.SPACE_TO_DEPTH);
    table.put("Concat", CONCAT);
    table.put("Pad", PAD);
    table.put("Resize", new Resize());
    table.put("Upsample", new Resize());
  }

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
