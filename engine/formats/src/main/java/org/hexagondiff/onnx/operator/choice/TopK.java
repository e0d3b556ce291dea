package org.hexagondiff.onnx.operator.choice;

import java.util.Set;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.lowering.Ranking;
import org.hexagondiff.lowering.Reals;
import org.hexagondiff.onnx.call.Attributes;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;
import org.jspecify.annotations.Nullable;

/**
 * The best scores along an axis and their indices, in order. In a tie the lower index comes first.
 */
public final class TopK implements OnnxOperator {
  /** What a node asks for. */
  public record Order(int axis, int count, boolean largest, boolean sorted) {
    public static Order of(NodeCall call) {
      int[] shape = call.value(0).shape();
      int axis = Shapes.axis(call.attributes.integer("axis", -1), shape.length);
      int[] count = call.opset < 10 ? new int[] {call.attributes.integer("k")} : call.integers(1);
      if (count.length != 1 || count[0] < 1 || count[0] > shape[axis]) {
        throw new Refusal("K must be one number from 1 to " + shape[axis]);
      }
      boolean largest = call.opset < 11 || call.attributes.flag("largest", true);
      return new Order(
          axis, count[0], largest, call.opset < 11 || call.attributes.flag("sorted", true));
    }
  }

  public static Refusal unsorted() {
    return Attributes.disputed("the order of a TopK with sorted = 0");
  }

  @Override
  public Value lower(NodeCall call) {
    Order order = Order.of(call);
    if (!order.sorted() && order.count() > 1) {
      throw unsorted();
    }
    Reals reals = new Reals(call);
    Value x = call.value(0);
    Ranking ranking = Ranking.of(reals, x, order.axis(), order.count(), order.largest(), true);
    call.addOutput(reals.exactly(ElementType.INT64, ranking.indices()));
    return reals.among(x.type(), ranking.values(), reals.of(x));
  }

  @Override
  public @Nullable String objection(Set<Integer> varying) {
    return varying.contains(1) ? "with a computed K" : null;
  }
}
