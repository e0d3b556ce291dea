package org.hexagondiff.onnx.operator.activation;

import org.hexagondiff.graph.Refusal;
import org.hexagondiff.lowering.Extremum;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Grid;
import org.hexagondiff.tensor.Value;

/** {@code min(max(x, lower), upper)}. */
public final class Clip implements OnnxOperator {
  @Override
  public Value lower(NodeCall call) {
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
}
