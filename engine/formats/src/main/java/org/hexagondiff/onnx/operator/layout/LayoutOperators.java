package org.hexagondiff.onnx.operator.layout;

import org.hexagondiff.onnx.call.OperatorTable;

/** The table of this family. */
public final class LayoutOperators {
  private LayoutOperators() {}

  public static void addTo(OperatorTable table) {
    table.put("Identity", Passing.IDENTITY);
    table.put("Dropout", Passing.DROPOUT);
    table.put("ai.onnx.ml.ZipMap", Passing.ZIP_MAP);
    table.put("Reshape", Reshaping.RESHAPE);
    table.put("Flatten", Reshaping.FLATTEN);
    table.put("Squeeze", Reshaping.SQUEEZE);
    table.put("Unsqueeze", Reshaping.UNSQUEEZE);
    table.put("Transpose", Rearranging.TRANSPOSE);
    table.put("Expand", Rearranging.EXPAND);
    table.put("Gather", Rearranging.GATHER);
    table.put("Slice", Rearranging.SLICE);
    table.put("Split", Rearranging.SPLIT);
    table.put("Trilu", Rearranging.TRILU);
    table.put("Tile", Rearranging.TILE);
    table.put("Where", Placing.WHERE);
    table.put("GatherElements", Placing.GATHER_ELEMENTS);
    table.put("GatherND", Placing.GATHER_ND);
    table.put("ScatterElements", Placing.SCATTER_ELEMENTS);
    table.put("ScatterND", Placing.SCATTER_ND);
    table.put("TensorScatter", new TensorScatter());
    table.put("DepthToSpace", Rearranging.DEPTH_TO_SPACE);
    table.put("SpaceToDepth", Rearranging.SPACE_TO_DEPTH);
    table.put("Concat", Extending.CONCAT);
    table.put("Pad", Extending.PAD);
    table.put("Resize", new Resize());
    table.put("Upsample", new Resize());
  }
}
