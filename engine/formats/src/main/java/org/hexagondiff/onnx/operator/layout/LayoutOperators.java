package org.hexagondiff.onnx.operator.layout;

import org.hexagondiff.onnx.call.Form;
import org.hexagondiff.onnx.call.OperatorTable;

/** The table of this family. */
public final class LayoutOperators {
  private LayoutOperators() {}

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
    table.put("Concat", Extending.CONCAT);
    table.put("Pad", Extending.PAD);
    table.put("Resize", new Resize());
    table.put("Upsample", new Resize());
  }
}
