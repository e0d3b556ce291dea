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
    table.put("Floor", Stairs.FLOOR);
    table.put("Ceil", Stairs.CEIL);
    table.put("Round", Stairs.ROUND);
    table.put("Sign", Stairs.SIGN);
    table.put("Not", Stairs.NOT);
    table.put("Equal", Stairs.EQUAL);
    table.put("Less", Stairs.LESS);
    table.put("LessOrEqual", Stairs.LESS_OR_EQUAL);
    table.put("Greater", Stairs.GREATER);
    table.put("GreaterOrEqual", Stairs.GREATER_OR_EQUAL);
    table.put("And", Stairs.AND);
    table.put("Or", Stairs.OR);
    table.put("Xor", Stairs.XOR);
    table.put("Log", new MaskLogarithm());
    table.put("Range", ConstantOnly.RANGE);
    table.put("Mod", ConstantOnly.MOD);
  }
}
