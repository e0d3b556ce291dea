package org.hexagondiff.onnx.operator.constant;

import org.hexagondiff.onnx.call.OperatorTable;

/** The table of this family. */
public final class ConstantOperators {
  private ConstantOperators() {}

  public static void addTo(OperatorTable table) {
    table.put("Constant", Literal.CONSTANT);
    table.put("Shape", Literal.SHAPE);
    table.put("Size", Literal.SIZE);
    table.put("ConstantOfShape", ConstantOnly.CONSTANT_OF_SHAPE);
    table.put("Equal", ConstantOnly.EQUAL);
    table.put("Where", ConstantOnly.WHERE);
    table.put("Range", ConstantOnly.RANGE);
    table.put("Mod", ConstantOnly.MOD);
  }
}
