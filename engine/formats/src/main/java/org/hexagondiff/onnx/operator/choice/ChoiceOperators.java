package org.hexagondiff.onnx.operator.choice;

import org.hexagondiff.onnx.call.Form;
import org.hexagondiff.onnx.call.OperatorTable;
import org.hexagondiff.tensor.Folding;

/** The table of this family. Most take the nodes to which an earlier operator objects. */
public final class ChoiceOperators {
  private ChoiceOperators() {}

  public static void addTo(OperatorTable table) {
    table.put("TopK", new TopK());
    table.put("ArgMax", Winner.LARGEST);
    table.put("ArgMin", Winner.SMALLEST);
    table.put("Equal", Relating.EQUAL, Form.ELEMENTWISE);
    table.put("Less", Relating.LESS, Form.ELEMENTWISE);
    table.put("LessOrEqual", Relating.LESS_OR_EQUAL, Form.ELEMENTWISE);
    table.put("Greater", Relating.GREATER, Form.ELEMENTWISE);
    table.put("GreaterOrEqual", Relating.GREATER_OR_EQUAL, Form.ELEMENTWISE);
    table.put("And", Relating.AND, Form.ELEMENTWISE);
    table.put("Or", Relating.OR, Form.ELEMENTWISE);
    table.put("Xor", Relating.XOR, Form.ELEMENTWISE);
    table.put("Not", Relating.NOT, Form.ELEMENTWISE);
    table.put("Where", Choosing.WHERE);
    table.put("Gather", Choosing.GATHER);
    table.put("GatherElements", Choosing.GATHER_ELEMENTS);
    table.put("GatherND", Choosing.GATHER_ND);
    table.put("ScatterElements", Choosing.SCATTER_ELEMENTS);
    table.put("ScatterND", Choosing.SCATTER_ND);
    table.wrap("Add", general -> new WholeArithmetic(Folding.ADD, general));
    table.wrap("Sub", general -> new WholeArithmetic(Folding.SUBTRACT, general));
    table.wrap("Mul", general -> new WholeArithmetic(Folding.MULTIPLY, general));
    table.wrap("Div", general -> new WholeArithmetic(Folding.DIVIDE, general));
    table.put("Mod", new Division.Remainder());
    table.put("OneHot", Categories.ONE_HOT);
    table.put("ai.onnx.ml.OneHotEncoder", Categories.ONE_HOT_ENCODER);
    table.put("ai.onnx.ml.LabelEncoder", Categories.LABEL_ENCODER);
    table.wrap("Cast", WholeCast::new);
  }
}
