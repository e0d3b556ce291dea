package org.hexagondiff.onnx.operator.linear;

import org.hexagondiff.onnx.call.OperatorTable;

/** The table of this family. */
public final class LinearOperators {
  private LinearOperators() {}

  public static void addTo(OperatorTable table) {
    table.put("Gemm", Product.GEMM);
    table.put("MatMul", Product.MAT_MUL);
    table.put("Conv", Sliding.CONV);
    table.put("ConvTranspose", Sliding.CONV_TRANSPOSE);
    table.put("MaxPool", Sliding.MAX_POOL);
    table.put("AveragePool", Sliding.AVERAGE_POOL);
  }
}
