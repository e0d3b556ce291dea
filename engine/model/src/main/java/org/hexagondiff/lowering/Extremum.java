package org.hexagondiff.lowering;

import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Folding;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;

/** Elementwise maxima and minima. */
public enum Extremum {
  MAX,
  MIN;

  /** The maximum or minimum of two tensors. */
  public Value of(NodeBuilder node, Value a, Value b) {
    int[] shape = Shapes.broadcast(a.shape(), b.shape());
    if (a instanceof Constant first) {
      return b instanceof Constant second ? picked(node, first, second, shape) : of(node, b, a);
    }
    Computed x = node.real(node.broadcast(a, shape));
    int picked;
    if (b instanceof Constant limit
        && limit.isExact()
        && GraphBuilder.isModerate(limit.values())
        && !node.graph.isMasked(x.tensor())) {
      double[] limits = limit.spread(node.budget, shape).values();
      picked =
          node.scaling.clip(x.tensor(), this == MAX ? limits : null, this == MIN ? limits : null);
    } else {
      picked = between(node, x, node.real(node.broadcast(b, shape))).tensor();
    }
    return new Computed(x.type(), shape, picked, null, x.type() == ElementType.FLOAT16);
  }

  /** Either choice is as accurate as the less accurate operand. */
  private Constant picked(NodeBuilder node, Constant first, Constant second, int[] shape) {
    Constant a = first.spread(node.budget, shape);
    Constant b = second.spread(node.budget, shape);
    double[] values =
        node.budget.doubles(
            Shapes.size(shape),
            j -> this == MAX ? Math.max(a.at(j), b.at(j)) : Math.min(a.at(j), b.at(j)));
    int roundings = Math.max(a.roundings(), b.roundings());
    String derivation = roundings == 0 ? "" : Constant.derivation(name(), a, b);
    return new Constant(
        a.type(), shape, values, roundings, derivation, Math.max(a.drift(), b.drift()));
  }

  /** {@code x + relu(y - x)} or {@code x - relu(x - y)}, unless a huge constant would cancel. */
  private Computed between(NodeBuilder node, Computed x, Computed y) {
    if (node.graph.isMasked(x.tensor()) || node.graph.isMasked(y.tensor())) {
      int size = x.size();
      int[] starts = node.budget.ints(size + 1L, j -> 2 * j);
      int[] members = node.budget.ints(2L * size, k -> k / 2 + k % 2 * size);
      int both = node.graph.sum(node.name, signed(node, x, 0), signed(node, y, size));
      int largest = node.groups.max(both, starts, members);
      return x.next(this == MAX ? largest : node.scaling.negate(largest));
    }
    Value difference = node.minus(this == MAX ? y : x, this == MAX ? x : y);
    Computed gain = node.activated(node.real(difference), Rectifier.RELU);
    return node.real(node.combined(this == MAX ? Folding.ADD : Folding.SUBTRACT, x, gain));
  }

  /** An operand, negated for a minimum, at an offset in a tensor of twice its size. */
  private int signed(NodeBuilder node, Computed x, int offset) {
    int size = x.size();
    int[] sources =
        node.budget.ints(2L * size, j -> j >= offset && j < offset + size ? j - offset : -1);
    int placed = node.graph.select(node.name, x.tensor(), sources);
    return this == MAX ? placed : node.scaling.negate(placed);
  }

  /** A limit at or past the largest float32 leaves its side open. */
  public static Computed clipped(NodeBuilder node, Computed x, double lower, double upper) {
    if (GraphBuilder.isModerate(lower, upper) && !node.graph.isMasked(x.tensor())) {
      return x.next(node.scaling.clip(x.tensor(), new double[] {lower}, new double[] {upper}));
    }
    Value y = x;
    if (lower > -Float.MAX_VALUE) {
      y = MAX.of(node, y, Constant.scalar(lower));
    }
    if (upper < Float.MAX_VALUE) {
      y = MIN.of(node, y, Constant.scalar(upper));
    }
    return x.next(node.real(y).tensor());
  }

  /** {@code max(x, 0) + slopes * min(x, 0)}. */
  public static Value leaky(NodeBuilder node, Computed x, Value slopes) {
    Shapes.requireBroadcast(slopes.shape(), x.shape());
    if (slopes instanceof Constant leak
        && leak.size() == 1
        && leak.isExact()
        && Double.isFinite(leak.at(0))) {
      return node.activated(x, new Rectifier(leak.at(0) + 0.0));
    }
    Computed below = node.activated(node.scaled(x, Constant.scalar(-1)), Rectifier.RELU);
    Computed above = node.activated(x, Rectifier.RELU);
    return node.minus(above, node.times(below, slopes));
  }
}
