package org.hexagondiff.onnx.token;

import static org.hexagondiff.onnx.token.TokenCall.require;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.hexagondiff.lowering.Aggregate;
import org.hexagondiff.lowering.Reals;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.operator.reduction.Reduce;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;
import org.jspecify.annotations.Nullable;

/** Sums and extremes that may run over the tokens, where only those that are there count. */
final class Mixing {
  private Mixing() {}

  static List<@Nullable Pruned> product(TokenCall node) {
    Pruned left = node.operand(0);
    Pruned right = node.operand(1);
    require(left.rank() >= 2 && right.rank() >= 2 && node.operands().size() == 2);
    // The axis that is summed over comes after the result's.
    int inner = Math.max(left.rank(), right.rank());
    CommonAxes common =
        new CommonAxes(
            node,
            (i, axis) ->
                axis == node.operand(i).rank() - 1 - i
                    ? inner
                    : axis + inner - node.operand(i).rank(),
            true);
    TokenAxis summed = common.tokenAxes.get(inner);
    if (summed == null) {
      return common.run(IntUnaryOperator.identity());
    }
    node.settings().attributes.requireAllRead();
    require(left.type().isFloating() && left.type() == right.type());
    require(common.operand(0).has(left.rank() - 1) && common.operand(1).has(right.rank() - 2));
    return List.of(
        CommonAxes.collect(
            new TreeMap<>(Pruned.without(common.tokenAxes, inner)),
            IntUnaryOperator.identity(),
            cell -> {
              Reals reals = node.reals();
              Value sum = Constant.scalar(0);
              for (int block = 0; block < summed.blocks().size(); block++) {
                Map<Integer, Integer> at = Pruned.with(cell, inner, block);
                Value a = common.operand(0).masked(reals, common.cellOf(0, at), left.rank() - 1);
                Value b = reals.of(common.operand(1).block(common.cellOf(1, at)));
                sum = reals.plus(sum, reals.product(a, b));
              }
              return node.finished(reals.rounded(left.type(), sum));
            }));
  }

  static List<@Nullable Pruned> reduction(TokenCall node) {
    Pruned x = node.operand(0);
    NodeCall settings = node.settings();
    Reduce reduce = node.step().operator() instanceof Reduce found ? found : null;
    int[] axes =
        reduce != null
            ? reduce.axes(settings, x.rank())
            : new int[] {settings.attributes.integer("axis", 0)};
    require(axes.length > 0);
    boolean[] reduced = Shapes.marked(axes, x.rank());
    boolean keep = settings.attributes.flag("keepdims", true);
    IntUnaryOperator placed =
        axis -> keep ? axis : (int) IntStream.range(0, axis).filter(a -> !reduced[a]).count();
    List<Integer> across = x.tokenAxes().keySet().stream().filter(axis -> reduced[axis]).toList();
    if (across.isEmpty()) {
      return Tokenwise.ofFirst(node, placed);
    }
    settings.attributes.requireAllRead();
    require(reduce != null && across.size() == 1 && x.type().isFloating());
    boolean mean = Objects.requireNonNull(reduce).aggregate() == Aggregate.MEAN;
    Aggregate aggregate = mean ? Aggregate.SUM : reduce.aggregate();
    require(List.of(Aggregate.SUM, Aggregate.MAX, Aggregate.MIN).contains(aggregate));
    int axis = across.get(0);
    int count = 1;
    for (int a = 0; a < reduced.length; a++) {
      count *= reduced[a] ? x.shape()[a] : 1;
    }
    Constant divisor = Constant.scalar(mean ? count : 1);
    return List.of(
        CommonAxes.collect(
            new TreeMap<>(Pruned.without(x.tokenAxes(), axis)),
            placed,
            cell -> {
              Reals reals = node.reals();
              Value terms = neutralised(reals, x, cell, axis, aggregate == Aggregate.SUM);
              Value result = aggregate.over(reals, terms, axes, keep);
              return node.finished(reals.rounded(x.type(), reals.over(result, divisor)));
            }));
  }

  /** A candidate that is not there gets 0 for a sum, and the others' mean for an extreme. */
  private static Value neutralised(
      Reals reals, Pruned x, Map<Integer, Integer> cell, int axis, boolean summed) {
    Value all = reals.of(x.whole(reals, cell, axis));
    Value present = x.presence(reals, axis, x.tokens(axis).candidates());
    return summed
        ? reals.times(all, present)
        : reals.where(present, all, x.mean(reals, cell, axis));
  }
}
