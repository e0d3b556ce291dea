package org.hexagondiff.onnx.operator.linear;

import org.hexagondiff.onnx.call.OperatorTable;

/** The table of this family. */
public final class LinearOperators {
  private LinearOperators() {}

  public static void addTo(OperatorTable table) {
    table.put("Gemm", new Gemm());
    table.put("MatMul", new MatMul());
    table.put("Conv", new Conv());
  }
}
