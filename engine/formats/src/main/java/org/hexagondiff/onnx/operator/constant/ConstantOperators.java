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
    table.put("NonZero", ConstantOnly.NON_ZERO);
    table.put("EyeLike", Literal.EYE_LIKE);
    table.put("IsNaN", Literal.IS_NAN);
    table.put("Floor", ConstantSteps.FLOOR);
    table.put("Ceil", ConstantSteps.CEIL);
    table.put("Round", ConstantSteps.ROUND);
    table.put("Sign", ConstantSteps.SIGN);
    table.put("Not", ConstantSteps.NOT);
    table.put("Equal", ConstantSteps.EQUAL);
    table.put("Less", ConstantSteps.LESS);
    table.put("LessOrEqual", ConstantSteps.LESS_OR_EQUAL);
    table.put("Greater", ConstantSteps.GREATER);
    table.put("GreaterOrEqual", ConstantSteps.GREATER_OR_EQUAL);
    table.put("And", ConstantSteps.AND);
    table.put("Or", ConstantSteps.OR);
    table.put("Xor", ConstantSteps.XOR);
    table.put("Log", new MaskLogarithm());
    table.put("Range", ConstantOnly.RANGE);
    table.put("Mod", ConstantOnly.MOD);
  }
}
