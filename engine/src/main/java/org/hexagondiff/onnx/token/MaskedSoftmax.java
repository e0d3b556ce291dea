package org.hexagondiff.onnx.token;

import static org.hexagondiff.onnx.token.TokenCall.require;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.operator.choice.Reals;
import org.hexagondiff.onnx.operator.normalisation.Softmax;
import org.hexagondiff.onnx.tensor.Constant;
import org.hexagondiff.onnx.tensor.Shapes;
import org.hexagondiff.onnx.tensor.Value;
import org.jspecify.annotations.Nullable;

/**
 * The softmax over the tokens that are there, as the softmax {@code p} over all the original ones
 * times a correction. So {@code p} is shared with the unpruned network, or paired.
 *
 * <p>The correction is {@code 1 + dropped / kept}. It equals {@code 1 / kept}, but hardly depends
 * on {@code kept} while little is dropped, and so does not pay for the remainders of {@code p}
 * again.
 */
final class MaskedSoftmax {
  private MaskedSoftmax() {}

  static List<@Nullable Pruned> lower(TokenCall node) {
    Pruned x = node.operand(0);
    NodeCall settings = node.settings();
    int axis =
        Shapes.axis(settings.attributes.integer("axis", settings.opset < 13 ? 1 : -1), x.rank());
    // Before opset 13 the operator covers every later axis too.
    require(settings.opset >= 13 || axis == x.rank() - 1);
    if (!x.has(axis)) {
      return Tokenwise.ofFirst(node, IntUnaryOperator.identity());
    }
    settings.attributes.requireAllRead();
    require(x.type().isFloating() && node.operands().size() == 1);
    Map<Map<Integer, Integer>, List<Value>> rows = new HashMap<>();
    Pruned result =
        Pruned.of(
            x.shape(),
            x.rosters(),
            cell -> {
              List<Value> shares =
                  rows.computeIfAbsent(
                      Pruned.without(cell, axis), row -> shares(node.reals(), x, row, axis));
              Value share = shares.get(Pruned.number(cell, axis));
              return node.finished(node.reals().rounded(x.type(), share));
            });
    return List.of(result.clearedOn(axis));
  }

  /** The result for each block along the axis. */
  private static List<Value> shares(Reals reals, Pruned x, Map<Integer, Integer> cell, int axis) {
    NodeCall call = reals.call();
    Roster roster = x.roster(axis);
    List<Seat> originals = roster.blocks().get(0);
    Value shares = softmax(reals, x.block(Pruned.with(cell, axis, 0)), axis);
    Value staying = reals.times(shares, x.presence(reals, axis, originals));
    Value kept = reals.total(staying, axis);
    Value dropped = reals.total(reals.minus(shares, staying), axis);
    List<Value> added = new ArrayList<>();
    if (roster.blocks().size() > 1) {
      // Among all tokens, the originals have only a part of the weight.
      Value all = softmax(reals, x.whole(call, cell, axis), axis);
      Value part = reals.total(Pruned.along(call, all, axis, Shapes.range(originals.size())), axis);
      kept = reals.times(kept, part);
      dropped = reals.times(dropped, part);
      for (int block = 1; block < roster.blocks().size(); block++) {
        Value own =
            Pruned.along(
                call, all, axis, Shapes.range(roster.start(block), roster.start(block + 1)));
        own = reals.times(own, x.presence(reals, axis, roster.blocks().get(block)));
        added.add(own);
        kept = reals.plus(kept, reals.total(own, axis));
        dropped = reals.minus(dropped, reals.total(own, axis));
      }
    }
    Value inverse = reals.over(Constant.scalar(1), kept);
    Value correction = reals.plus(reals.times(dropped, inverse), Constant.scalar(1));
    List<Value> blocks = new ArrayList<>(List.of(scaled(reals, staying, correction, axis)));
    added.forEach(own -> blocks.add(scaled(reals, own, inverse, axis)));
    return blocks;
  }

  private static Value softmax(Reals reals, Value scores, int axis) {
    return Softmax.along(reals.call(), reals.call().real(reals.of(scores)), axis);
  }

  /** A product that is known to be a probability. */
  private static Value scaled(Reals reals, Value shares, Value factors, int axis) {
    NodeCall call = reals.call();
    int[] shape = shares.shape();
    int outer = Shapes.size(shape, 0, axis);
    int inner = Shapes.size(shape, axis + 1, shape.length);
    int left =
        call.real(call.transposed(shares.reshaped(outer, shape[axis], inner), 0, 2, 1)).tensor();
    Layer layer =
        new Layer.Product(left, call.real(factors).tensor(), outer * inner, shape[axis], 1, 1, 1);
    Value rows = reals.tensor(call.graph.add(call.name, layer), outer, inner, shape[axis]);
    return call.transposed(rows, 0, 2, 1).reshaped(shape);
  }
}
