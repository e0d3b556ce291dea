package org.hexagondiff.onnx.operator.choice;

import org.hexagondiff.lowering.Ranking;
import org.hexagondiff.lowering.Reals;
import org.hexagondiff.onnx.call.Form;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.onnx.call.OperatorTable;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Folding;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;

/** The table of this family, and the operators that find the place of an extreme. */
public enum ChoiceOperators implements OnnxOperator {
  ARG_MAX,
  ARG_MIN,
  HARDMAX;

  /** Most take the nodes to which an earlier operator objects. */
  public static void addTo(OperatorTable table) {
    table.put("TopK", new TopK());
    table.put("ArgMax", ARG_MAX);
    table.put("ArgMin", ARG_MIN);
    table.put("Hardmax", HARDMAX);
    table.put("Equal", Comparisons.EQUAL, Form.ELEMENTWISE);
    table.put("Less", Comparisons.LESS, Form.ELEMENTWISE);
    table.put("LessOrEqual", Comparisons.LESS_OR_EQUAL, Form.ELEMENTWISE);
    table.put("Greater", Comparisons.GREATER, Form.ELEMENTWISE);
    table.put("GreaterOrEqual", Comparisons.GREATER_OR_EQUAL, Form.ELEMENTWISE);
    table.put("And", Comparisons.AND, Form.ELEMENTWISE);
    table.put("Or", Comparisons.OR, Form.ELEMENTWISE);
    table.put("Xor", Comparisons.XOR, Form.ELEMENTWISE);
    table.put("Not", Comparisons.NOT, Form.ELEMENTWISE);
    table.put("Where", ComputedChoices.WHERE);
    table.put("Gather", ComputedChoices.GATHER);
    table.put("GatherElements", ComputedChoices.GATHER_ELEMENTS);
    table.put("GatherND", ComputedChoices.GATHER_ND);
    table.put("ScatterElements", ComputedChoices.SCATTER_ELEMENTS);
    table.put("ScatterND", ComputedChoices.SCATTER_ND);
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

  @Override
  public Value lower(NodeCall call) {
    if (this == HARDMAX) {
      return hardmax(call, call.real(0));
    }
    Value x = call.value(0);
    int axis = Shapes.axis(call.attributes.integer("axis", 0), x.rank());
    boolean last = call.opset >= 12 && call.attributes.flag("select_last_index", false);
    Reals reals = new Reals(call);
    Value indices = Ranking.of(reals, x, axis, 1, this == ARG_MAX, !last).indices();
    if (!call.attributes.flag("keepdims", true)) {
      indices =
          indices.reshaped(Shapes.without(x.shape(), Shapes.marked(new int[] {axis}, x.rank())));
    }
    return reals.exactly(ElementType.INT64, indices);
  }

  /** 1 at the first of the largest values along an axis, and 0 elsewhere. */
  private static Value hardmax(NodeCall call, Computed x) {
    int axis = Shapes.axis(call.attributes.integer("axis", call.opset < 13 ? 1 : -1), x.rank());
    // Before opset 13 all axes from this one on count as one.
    Value box = x.grouped(axis, call.opset < 13 ? x.rank() : axis + 1);
    Reals reals = new Reals(call);
    Value first = Ranking.of(reals, box, 1, 1, true, true).placed();
    return reals.exactly(x.type(), call.fromRows(first, box.shape(), 1).reshaped(x.shape()));
  }
}
