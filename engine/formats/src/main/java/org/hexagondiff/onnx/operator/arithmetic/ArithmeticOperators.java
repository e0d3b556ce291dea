package org.hexagondiff.onnx.operator.arithmetic;

import org.hexagondiff.onnx.call.Form;
import org.hexagondiff.onnx.call.OperatorTable;
import org.hexagondiff.tensor.Folding;

/** The table of this family. */
public final class ArithmeticOperators {
  private ArithmeticOperators() {}

  public static void addTo(OperatorTable table) {
    table.put("Add", new Binary(Folding.ADD), Form.ELEMENTWISE);
    table.put("Sub", new Binary(Folding.SUBTRACT), Form.ELEMENTWISE);
    table.put("Mul", new Binary(Folding.MULTIPLY), Form.ELEMENTWISE);
    table.put("Div", new Binary(Folding.DIVIDE), Form.ELEMENTWISE);
    table.put("Neg", new Neg(), Form.ELEMENTWISE);
    table.put("Pow", Pow.GIVEN, Form.ELEMENTWISE);
    table.put("Sqrt", Pow.SQRT, Form.ELEMENTWISE);
    table.put("Reciprocal", Pow.RECIPROCAL, Form.ELEMENTWISE);
    table.put("Floor", Rounding.FLOOR);
    table.put("Ceil", Rounding.CEIL);
    table.put("Mean", Variadic.MEAN, Form.ELEMENTWISE);
    table.put("Sum", Variadic.SUM, Form.ELEMENTWISE);
    table.put("Max", Variadic.MAX, Form.ELEMENTWISE);
    table.put("Min", Variadic.MIN, Form.ELEMENTWISE);
    table.put("Cast", Cast.TO, Form.ELEMENTWISE);
    table.put("CastLike", Cast.LIKE);
  }
}
