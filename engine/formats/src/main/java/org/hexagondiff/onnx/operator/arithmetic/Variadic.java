package org.hexagondiff.onnx.operator.arithmetic;

import java.util.Arrays;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.graph.Recipe;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Folding;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;

/** Elementwise operators on any number of tensors. */
public enum Variadic implements OnnxOperator {
  SUM,
  MEAN,
  MAX,
  MIN;

  @Override
  public Value lower(NodeCall call) {
    Value result = call.value(0);
    for (int i = 1; i < call.inputCount(); i++) {
      Value next = call.value(i);
      Binary.requireOneType(result, next);
      result =
          this == MAX || this == MIN
              ? pick(call, result, next)
              : Binary.of(call, Folding.ADD, result, next);
    }
    return this == MEAN
        ? Binary.of(call, Folding.DIVIDE, result, Constant.scalar(call.inputCount()))
        : result;
  }

  /** The maximum or minimum of two tensors. */
  public Value pick(NodeCall call, Value a, Value b) {
    int[] shape = Shapes.broadcast(a.shape(), b.shape());
    if (a instanceof Constant first) {
      return b instanceof Constant second ? picked(call, first, second, shape) : pick(call, b, a);
    }
    GraphBuilder graph = call.graph;
    Computed x = call.real(call.broadcast(a, shape));
    int picked;
    if (b instanceof Constant limit
        && limit.isExact()
        && GraphBuilder.isModerate(limit.values())
        && !graph.isMasked(x.tensor())) {
      double[] limits = limit.spread(call.budget, shape).values();
      picked =
          graph.clip(
              call.name, x.tensor(), this == MAX ? limits : null, this == MIN ? limits : null);
    } else {
      picked = between(call, x, call.real(call.broadcast(b, shape))).tensor();
    }
    return new Computed(x.type(), shape, picked, null, x.type() == ElementType.FLOAT16);
  }

  /** Either choice is as accurate as the less accurate operand. */
  private Constant picked(NodeCall call, Constant first, Constant second, int[] shape) {
    Constant a = first.spread(call.budget, shape);
    Constant b = second.spread(call.budget, shape);
    double[] values = call.budget.doubles(Shapes.size(shape));
    Arrays.setAll(
        values, j -> this == MAX ? Math.max(a.at(j), b.at(j)) : Math.min(a.at(j), b.at(j)));
    int roundings = Math.max(a.roundings(), b.roundings());
    String recipe =
        roundings == 0
            ? ""
            : new Recipe(name())
                .with(a.recipe())
                .with(a.values())
                .with(b.recipe())
                .with(b.values())
                .finish();
    return new Constant(a.type(), shape, values, roundings, recipe, Math.max(a.drift(), b.drift()));
  }

  /** {@code x + relu(y - x)} or {@code x - relu(x - y)}, unless a huge constant would cancel. */
  private Computed between(NodeCall call, Computed x, Computed y) {
    GraphBuilder graph = call.graph;
    if (graph.isMasked(x.tensor()) || graph.isMasked(y.tensor())) {
      int size = x.size();
      int[] starts = call.budget.ints(size + 1L);
      int[] members = call.budget.ints(2L * size);
      Arrays.setAll(starts, j -> 2 * j);
      Arrays.setAll(members, k -> k / 2 + k % 2 * size);
      int both = graph.sum(call.name, signed(call, x, 0), signed(call, y, size));
      int winners = graph.max(call.name, both, starts, members);
      return x.next(this == MAX ? winners : graph.negate(call.name, winners));
    }
    Value lead = Binary.of(call, Folding.SUBTRACT, this == MAX ? y : x, this == MAX ? x : y);
    Computed gain = call.activated(call.real(lead), Rectifier.RELU);
    return call.real(Binary.of(call, this == MAX ? Folding.ADD : Folding.SUBTRACT, x, gain));
  }

  /** An operand, negated for a minimum, at an offset in a tensor of twice its size. */
  private int signed(NodeCall call, Computed x, int offset) {
    int size = x.size();
    int[] sources = call.budget.ints(2L * size);
    Arrays.setAll(sources, j -> j >= offset && j < offset + size ? j - offset : -1);
    int placed = call.graph.select(call.name, x.tensor(), sources);
    return this == MAX ? placed : call.graph.negate(call.name, placed);
  }
}
