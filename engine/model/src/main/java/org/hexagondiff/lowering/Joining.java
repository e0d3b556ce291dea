package org.hexagondiff.lowering;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.Grid;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;

/** Tensors made of the elements of several. */
public final class Joining {
  private Joining() {}

  /** A balanced tree of sums of tensors padded with zeros. */
  static Value concatenated(NodeBuilder node, List<Value> all, int along) {
    Value first = all.get(0);
    int axis = Shapes.axis(along, first.rank());
    List<Value> parts = new ArrayList<>();
    for (Value part : all) {
      Value.requireOneType(first, part);
      if (part.rank() != first.rank()
          || !Arrays.equals(first.shape(), Shapes.with(part.shape(), axis, first.shape()[axis]))) {
        throw Shapes.mismatch(first.shape(), part.shape());
      }
      if (part.shape()[axis] > 0) {
        parts.add(part);
      }
    }
    return parts.isEmpty() ? first : joined(node, parts, axis);
  }

  private static Value joined(NodeBuilder node, List<Value> parts, int axis) {
    if (parts.size() == 1) {
      return parts.get(0);
    }
    Value head = joined(node, parts.subList(0, parts.size() / 2), axis);
    Value tail = joined(node, parts.subList(parts.size() / 2, parts.size()), axis);
    int before = head.shape()[axis];
    int length = Shapes.dimension((long) before + tail.shape()[axis]);
    return disjoint(
        node, head, tail, (part, side) -> placed(node, part, axis, side * before, length));
  }

  /** Moves the first (0) or second (1) of two tensors to its places among zeros. */
  private interface Placement {
    Value of(Value part, int side);
  }

  /** Joins two tensors that no placement makes overlap. */
  private static Value disjoint(NodeBuilder node, Value head, Value tail, Placement placement) {
    if (head instanceof Constant && tail instanceof Constant) {
      return merged((Constant) placement.of(head, 0), (Constant) placement.of(tail, 1));
    }
    Computed a = (Computed) placement.of(node.computed(head), 0);
    Computed b = (Computed) placement.of(node.computed(tail), 1);
    int sum = node.graph.sum(node.name, a.tensor(), b.tensor());
    Grid grid = a.grid();
    Grid other = b.grid();
    Grid shared = grid != null && other != null && grid.matches(other) ? grid : null;
    return new Computed(a.type(), a.shape(), sum, shared, a.halves() && b.halves());
  }

  private static Value placed(NodeBuilder node, Value part, int axis, int offset, int length) {
    int[] visited = node.budget.ints(length);
    for (int i = 0; i < length; i++) {
      visited[i] = i < offset || i >= offset + part.shape()[axis] ? -1 : i - offset;
    }
    return node.along(part, axis, visited);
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
        Constant.derivation(a, b),
        Math.max(a.drift(), b.drift()));
  }

  /** Each element comes from the one of two tensors whose source for it is not -1. */
  public static Value overlaid(
      NodeBuilder node, int[] shape, Value a, int[] first, Value b, int[] second) {
    Value.requireOneType(a, b);
    if (Arrays.stream(first).allMatch(source -> source < 0)) {
      return node.selected(b, shape, second);
    }
    if (Arrays.stream(second).allMatch(source -> source < 0)) {
      return node.selected(a, shape, first);
    }
    return disjoint(
        node, a, b, (part, side) -> node.selected(part, shape, side == 0 ? first : second));
  }
}
