package org.hexagondiff.onnx.operator.integer;

import org.hexagondiff.onnx.call.OperatorTable;

/** The table of this family. */
public final class IntegerOperators {
  private IntegerOperators() {}

  public static void addTo(OperatorTable table) {
    table.put("DynamicQuantizeLinear", DynamicQuantiser.CODES);
    table.put("MatMulInteger", IntegerProduct.MAT_MUL);
    table.put("ConvInteger", IntegerProduct.CONV);
    table.putRuntime("MatMulIntegerToFloat", IntegerProduct.SCALED_MAT_MUL);
    table.putRuntime("DynamicQuantizeMatMul", IntegerProduct.DYNAMIC_MAT_MUL);
    table.putRuntime("MatMulNBits", new BlockMatMul());
  }
}
