package org.hexagondiff.onnx.operator.arithmetic;

import org.hexagondiff.lowering.Extremum;
import org.hexagondiff.onnx.call.Form;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.onnx.call.OperatorTable;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.Folding;
import org.hexagondiff.tensor.Value;

/** The table of this family, and the operators on any number of tensors. */
public enum ArithmeticOperators implements OnnxOperator {
  SUM,
  MEAN,
  MAX,
  MIN;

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
    table.put("Mean", MEAN, Form.ELEMENTWISE);
    table.put("Sum", SUM, Form.ELEMENTWISE);
    table.put("Max", MAX, Form.ELEMENTWISE);
    table.put("Min", MIN, Form.ELEMENTWISE);
    table.put("Cast", Cast.TO, Form.ELEMENTWISE);
    table.put("CastLike", Cast.LIKE);
  }

  @Override
  public Value lower(NodeCall call) {
    Value result = call.value(0);
    for (int i = 1; i < call.inputCount(); i++) {
      Value next = call.value(i);
      Value.requireOneType(result, next);
      result =
          this == MAX || this == MIN
              ? (this == MAX ? Extremum.MAX : Extremum.MIN).of(call, result, next)
              : call.plus(result, next);
    }
    return this == MEAN ? call.over(result, Constant.scalar(call.inputCount())) : result;
  }
}
