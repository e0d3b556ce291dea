package org.hexagondiff.onnx.operator.layout;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.onnx.operator.arithmetic.Binary;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.Grid;
import org.hexagondiff.tensor.Indexing;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;

/** Concatenation, as a balanced tree of sums of tensors padded with zeros. */
public final class Concat implements OnnxOperator {
  @Override
  public Value lower(NodeCall call) {
    Value first = call.value(0);
    List<Value> parts = new ArrayList<>(List.of(first));
    for (int i = 1; i < call.inputCount(); i++) {
      parts.add(call.value(i));
    }
    return of(call, parts, call.attributes.integer("axis"));
  }

  public static Value of(NodeCall call, List<Value> all, int along) {
    Value first = all.get(0);
    int axis = Shapes.axis(along, first.rank());
    List<Value> parts = new ArrayList<>();
    for (Value part : all) {
      Binary.requireOneType(first, part);
      if (part.rank() != first.rank()
          || !Arrays.equals(first.shape(), Shapes.with(part.shape(), axis, first.shape()[axis]))) {
        throw Shapes.mismatch(first.shape(), part.shape());
      }
      if (part.shape()[axis] > 0) {
        parts.add(part);
      }
    }
    return parts.isEmpty() ? first : joined(call, parts, axis);
  }

  private static Value joined(NodeCall call, List<Value> parts, int axis) {
    if (parts.size() == 1) {
      return parts.get(0);
    }
    Value head = joined(call, parts.subList(0, parts.size() / 2), axis);
    Value tail = joined(call, parts.subList(parts.size() / 2, parts.size()), axis);
    int before = head.shape()[axis];
    int length = Shapes.dimension((long) before + tail.shape()[axis]);
    return disjoint(
        call, head, tail, (part, side) -> placed(call, part, axis, side * before, length));
  }

  /** Moves the first (0) or second (1) of two tensors to its places among zeros. */
  interface Placement {
    Value of(Value part, int side);
  }

  /** Joins two tensors that no placement makes overlap. */
  static Value disjoint(NodeCall call, Value head, Value tail, Placement placement) {
    if (head instanceof Constant && tail instanceof Constant) {
      return merged((Constant) placement.of(head, 0), (Constant) placement.of(tail, 1));
    }
    Computed a = (Computed) placement.of(call.computed(head), 0);
    Computed b = (Computed) placement.of(call.computed(tail), 1);
    int sum = call.graph.sum(call.name, a.tensor(), b.tensor());
    Grid grid = a.grid();
    Grid other = b.grid();
    Grid shared = grid != null && other != null && grid.matches(other) ? grid : null;
    return new Computed(a.type(), a.shape(), sum, shared, a.halves() && b.halves());
  }

  private static Value placed(NodeCall call, Value part, int axis, int offset, int length) {
    int[] visited = call.budget.ints(length);
    for (int i = 0; i < length; i++) {
      visited[i] = i < offset || i >= offset + part.shape()[axis] ? -1 : i - offset;
    }
    return call.rearranged(part, new Indexing(call.budget, part.shape()).visit(axis, visited));
  }

  /** Each element is zero in one of the two, whose arrays are still ours to write. */
  private static Constant merged(Constant a, Constant b) {
    double[] values = a.values();
    for (int j = 0; j < values.length; j++) {
      values[j] += b.values()[j];
    }
    int roundings = Math.max(a.roundings(), b.roundings());
    return new Constant(
        a.type(),
        a.shape(),
        values,
        roundings,
        Constant.recipe(a, b),
        Math.max(a.drift(), b.drift()));
  }
}
