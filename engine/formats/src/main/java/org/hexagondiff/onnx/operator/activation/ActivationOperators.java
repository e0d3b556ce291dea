package org.hexagondiff.onnx.operator.activation;

import java.util.List;
import org.hexagondiff.activation.Activations;
import org.hexagondiff.graph.Activation;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.lowering.Extremum;
import org.hexagondiff.onnx.call.Attributes;
import org.hexagondiff.onnx.call.Form;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.onnx.call.OperatorTable;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Grid;
import org.hexagondiff.tensor.Value;

/** The table of activations, and those that read more than numbers from their node. */
public enum ActivationOperators implements OnnxOperator {
  PRELU,
  GELU,
  ROUND,
  CLIP;

  public static void addTo(OperatorTable table) {
    for (Parametric activation : Parametric.values()) {
      table.put(activation.title, activation, Form.ELEMENTWISE);
    }
    for (Activation plain :
        List.of(
            Activations.HARD_SWISH,
            Activations.MISH,
            Activations.ERF,
            Activations.SIGN,
            Activations.EXP,
            Activations.LOG,
            Activations.SIN,
            Activations.COS,
            Activations.TAN,
            Activations.ASIN,
            Activations.ACOS,
            Activations.ATAN,
            Activations.SINH,
            Activations.COSH,
            Activations.ASINH,
            Activations.ACOSH,
            Activations.ATANH)) {
      table.put(plain.name(), new Plain(plain), Form.ELEMENTWISE);
    }
    table.put("Abs", new Plain(Rectifier.ABS), Form.ELEMENTWISE);
    table.put("PRelu", PRELU, Form.ELEMENTWISE);
    table.put("Gelu", GELU, Form.ELEMENTWISE);
    table.put("Round", ROUND);
    table.put("Clip", CLIP, Form.ELEMENTWISE);
    table.putRuntime("Gelu", new Plain(Activations.GELU), Form.ELEMENTWISE);
  }

  @Override
  public Value lower(NodeCall call) {
    return switch (this) {
      case PRELU -> Extremum.leaky(call, call.real(0), call.value(1));
      case GELU -> call.activated(call.real(0), gelu(call.attributes.text("approximate", "none")));
      case ROUND -> call.rounded(call.real(0));
      case CLIP -> clip(call);
    };
  }

  private static Activation gelu(String approximation) {
    return switch (approximation) {
      case "none" -> Activations.GELU;
      case "tanh" -> Activations.GELU_TANH;
      default -> throw Attributes.unsupported("approximate", approximation);
    };
  }

  private static Value clip(NodeCall call) {
    Value input = call.value(0);
    Value lower = limit(call, "min", 1, Double.NEGATIVE_INFINITY);
    Value upper = limit(call, "max", 2, Double.POSITIVE_INFINITY);
    if (input instanceof Computed computed
        && lower instanceof Constant floor
        && upper instanceof Constant ceiling
        && floor.isExact()
        && ceiling.isExact()) {
      Computed x = call.computed(computed);
      int clipped =
          Extremum.clipped(call, x.typed(ElementType.FLOAT64), floor.at(0), ceiling.at(0)).tensor();
      Grid codes = x.type().isFloating() ? null : x.grid();
      boolean halves = x.type() == ElementType.FLOAT16 && call.opset >= 11;
      return new Computed(x.type(), x.shape(), clipped, codes, halves);
    }
    return Extremum.MIN.of(call, Extremum.MAX.of(call, input, lower), upper);
  }

  private static Value limit(NodeCall call, String attribute, int index, double open) {
    ElementType type = call.value(0).type();
    if (call.opset < 11) {
      return Constant.scalar(type, call.attributes.number(attribute, (float) open));
    }
    if (!call.has(index)) {
      return Constant.scalar(type, open);
    }
    Value limit = call.value(index);
    Value.requireOneType(call.value(0), limit);
    if (limit.size() != 1) {
      throw new Refusal("input " + (index + 1) + " must be a single number");
    }
    return limit.reshaped();
  }

  private record Plain(Activation activation) implements OnnxOperator {
    @Override
    public Value lower(NodeCall call) {
      return call.activated(call.real(0), activation);
    }
  }
}
