package org.hexagondiff.onnx.operator.arithmetic;

import org.hexagondiff.onnx.call.OperatorTable;
import org.hexagondiff.tensor.Folding;

/** The table of this family. */
public final class ArithmeticOperators {
  private ArithmeticOperators() {}

  public static void addTo(OperatorTable table) {
    table.put("Add", new Binary(Folding.ADD));
    table.put("Sub", new Binary(Folding.SUBTRACT));
    table.put("Mul", new Binary(Folding.MULTIPLY));
    table.put("Div", new Binary(Folding.DIVIDE));
    table.put("Neg", new Neg());
    table.put("Pow", Pow.GIVEN);
    table.put("Sqrt", Pow.SQRT);
    table.put("Reciprocal", Pow.RECIPROCAL);
    table.put("Floor", Rounding.FLOOR);
    table.put("Ceil", Rounding.CEIL);
    table.put("Mean", Variadic.MEAN);
    table.put("Sum", Variadic.SUM);
    table.put("Max", Variadic.MAX);
    table.put("Min", Variadic.MIN);
    table.put("Cast", Cast.TO);
    table.put("CastLike", Cast.LIKE);
  }
}
