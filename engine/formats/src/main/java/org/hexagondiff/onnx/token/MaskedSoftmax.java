package org.hexagondiff.onnx.token;

import static org.hexagondiff.onnx.token.TokenCall.require;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import org.hexagondiff.activation.elementary.Power;
import org.hexagondiff.graph.Activation;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.lowering.Normalisations;
import org.hexagondiff.lowering.Reals;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;
import org.jspecify.annotations.Nullable;

/**
 * The softmax over the tokens that are there, as the softmax {@code p} over all the original ones
 * times a correction. So {@code p} pairs with the softmax of the unpruned network.
 *
 * <p>The correction is {@code 1 + dropped / kept}. It equals {@code 1 / kept}, but hardly depends
 * on {@code kept} while little is dropped, and so does not pay for the remainders of {@code p}
 * again.
 */
final class MaskedSoftmax {
  /** How far a dropped token's score may be above that of one which is there. */
  private static final double LEAD = 40;

  /**
   * The kept share is at least {@code exp(-LEAD)} over the number of candidates, and so above this.
   */
  private static final Activation INVERSE = Power.ofAtLeast(0x1p-90);

  private MaskedSoftmax() {}

  static List<@Nullable Pruned> lower(TokenCall node) {
    Pruned x = node.operand(0);
    NodeCall settings = node.settings();
    int axis = axis(settings, x.rank());
    require(axis >= 0);
    if (!x.has(axis)) {
      return Tokenwise.ofFirst(node, IntUnaryOperator.identity());
    }
    settings.attributes.requireAllRead();
    require(x.type().isFloating() && node.operands().size() == 1);
    Map<Map<Integer, Integer>, List<Value>> rows = new HashMap<>();
    Pruned result =
        Pruned.of(
            x.shape(),
            x.tokenAxes(),
            cell -> {
              List<Value> shares =
                  rows.computeIfAbsent(
                      Pruned.without(cell, axis), row -> shares(node.reals(), x, row, axis));
              Value share = shares.get(Pruned.number(cell, axis));
              return node.finished(node.reals().rounded(x.type(), share));
            });
    return List.of(result.clearedOn(axis));
  }

  /**
   * The softmax over the scores that are {@code open}, or null if it covers several axes. A row in
   * which none is open leaves the domain of the reciprocal, as it gives NaN in a runtime.
   */
  static @Nullable Value ofOpen(TokenCall node, Value scores, Value open) {
    NodeCall settings = node.settings();
    int axis = axis(settings, scores.rank());
    if (axis < 0) {
      return null;
    }
    settings.attributes.requireAllRead();
    Reals reals = node.reals();
    Value shares = softmax(reals, reals.of(scores), axis);
    Value staying = reals.times(shares, open);
    Value dropped = reals.total(reals.minus(shares, staying), axis);
    Value correction =
        reals.plus(reals.over(dropped, reals.total(staying, axis)), Constant.scalar(1));
    return node.finished(
        reals.rounded(
            scores.type(), scaled(reals, staying, correction, axis, scores.shape()[axis])));
  }

  /** The one axis of a Softmax, or -1: before opset 13 it covers every later axis too. */
  private static int axis(NodeCall settings, int rank) {
    int axis = Shapes.axis(settings.attributes.integer("axis", settings.opset < 13 ? 1 : -1), rank);
    return settings.opset >= 13 || axis == rank - 1 ? axis : -1;
  }

  /** The result for each block along the axis. */
  private static List<Value> shares(Reals reals, Pruned x, Map<Integer, Integer> cell, int axis) {
    TokenAxis tokens = x.tokens(axis);
    List<Candidate> originals = tokens.blocks().get(0);
    List<Value> scores = capped(reals, x, cell, axis);
    Value shares = softmax(reals, scores.get(0), axis);
    Value staying = reals.times(shares, x.presence(reals, axis, originals));
    Value kept = reals.total(staying, axis);
    Value dropped = reals.total(reals.minus(shares, staying), axis);
    List<Value> added = new ArrayList<>();
    if (tokens.blocks().size() > 1) {
      // Among all tokens, the originals have only a part of the weight.
      Value all = softmax(reals, reals.joined(scores, axis), axis);
      Value part =
          reals.total(Pruned.along(reals, all, axis, Shapes.range(originals.size())), axis);
      kept = reals.times(kept, part);
      dropped = reals.times(dropped, part);
      for (int block = 1; block < tokens.blocks().size(); block++) {
        Value own =
            Pruned.along(
                reals, all, axis, Shapes.range(tokens.start(block), tokens.start(block + 1)));
        own = reals.times(own, x.presence(reals, axis, tokens.blocks().get(block)));
        added.add(own);
        kept = reals.plus(kept, reals.total(own, axis));
        dropped = reals.minus(dropped, reals.total(own, axis));
      }
    }
    Value inverse = reals.activated(reals.real(kept), INVERSE);
    Value correction = reals.plus(reals.times(dropped, inverse), Constant.scalar(1));
    List<Value> blocks =
        new ArrayList<>(List.of(scaled(reals, staying, correction, axis, tokens.length())));
    added.forEach(own -> blocks.add(scaled(reals, own, inverse, axis, tokens.length())));
    return blocks;
  }

  /** Each block's scores. Capping the dropped ones changes no result, but keeps it finite. */
  private static List<Value> capped(Reals reals, Pruned x, Map<Integer, Integer> cell, int axis) {
    TokenAxis tokens = x.tokens(axis);
    List<Candidate> originals = tokens.blocks().get(0);
    Candidate fixed = originals.stream().filter(Candidate::isFixed).findFirst().orElse(null);
    Value anchor =
        fixed == null
            ? x.mean(reals, cell, axis)
            : Pruned.along(
                reals,
                reals.of(x.block(Pruned.with(cell, axis, 0))),
                axis,
                new int[] {originals.indexOf(fixed)});
    Value cap = reals.plus(anchor, Constant.scalar(LEAD));
    List<Value> blocks = new ArrayList<>();
    for (int block = 0; block < tokens.blocks().size(); block++) {
      Value scores = reals.of(x.block(Pruned.with(cell, axis, block)));
      List<Candidate> candidates = tokens.blocks().get(block);
      if (!candidates.stream().allMatch(Candidate::isAlwaysThere)) {
        Value excess = reals.activated(reals.real(reals.minus(scores, cap)), Rectifier.RELU);
        Value absent = reals.below(x.presence(reals, axis, candidates), 0.5);
        scores = reals.minus(scores, reals.times(excess, absent));
      }
      blocks.add(scores);
    }
    return blocks;
  }

  private static Value softmax(Reals reals, Value scores, int axis) {
    return Normalisations.softmax(reals, reals.real(scores), axis);
  }

  /**
   * A product that is the model's softmax over so many {@code scores}. A runtime computes that
   * directly, so the product carries all its error: a rounding for each score, and for the
   * numerator and the sum each an exponential's 32 and the 104 by which a rounded exponent can move
   * a float32.
   */
  private static Value scaled(Reals reals, Value shares, Value factors, int axis, int scores) {
    int[] shape = shares.shape();
    int left = reals.real(reals.rows(shares, axis)).tensor();
    int rows = shares.size() / shape[axis];
    Layer.Product layer =
        new Layer.Product(left, reals.real(factors).tensor(), rows, shape[axis], 1, 1, 1);
    double error = Math.expm1((2.0 * scores + 512) * Constant.ONE_ROUNDING);
    return reals.fromRows(
        reals.tensor(reals.graph.add(reals.name, layer, error), shape), shape, axis);
  }
}
