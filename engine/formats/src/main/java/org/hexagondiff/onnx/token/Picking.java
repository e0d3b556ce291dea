package org.hexagondiff.onnx.token;

import static org.hexagondiff.onnx.token.TokenCall.require;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hexagondiff.lowering.Ranks;
import org.hexagondiff.lowering.Reals;
import org.hexagondiff.lowering.Update;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.operator.choice.TopK;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;
import org.jspecify.annotations.Nullable;

/** TopK, which makes each score a candidate, and the operators that read its indices. */
final class Picking {
  private Picking() {}

  /** For one row of scores. Each candidate's index is a constant: its own. */
  static List<@Nullable Pruned> topK(TokenCall node) {
    Pruned x = node.operand(0);
    NodeCall settings = node.settings();
    TopK.Order order = TopK.Order.of(settings);
    settings.attributes.requireAllRead();
    int axis = order.axis();
    require(order.count() > 1 && Shapes.size(x.shape()) == x.shape()[axis]);
    require(!(x.isPlain() && x.value() instanceof Constant));
    Reals reals = node.reals();
    TokenAxis before = x.tokens(axis);
    List<Candidate> candidates = before.candidates();
    Value scores = x.whole(reals, Map.of(), axis).reshaped(candidates.size());
    Ranks ranks = new Ranks(reals, scores, order.largest());
    Value ranked =
        x.isPlain()
            ? ranks.ofAll(true)
            : ranks.ofSome(
                TokenAxis.presence(reals, candidates), TokenAxis.places(reals, candidates));
    Candidate.Ranking ranking =
        new Candidate.Ranking(
            reals.real(ranked).tensor(), (x.isPlain() ? 1 : 2) * candidates.size(), order.sorted());
    List<List<Candidate>> blocks = new ArrayList<>();
    for (int block = 0; block < before.blocks().size(); block++) {
      blocks.add(
          Arrays.stream(Shapes.range(before.start(block), before.start(block + 1)))
              .mapToObj(member -> new Candidate(ranking, member, 0, order.count(), 0))
              .toList());
    }
    Map<Integer, TokenAxis> after = Map.of(axis, new TokenAxis(blocks, order.count()));
    int[] shape = Shapes.with(x.shape(), axis, order.count());
    Pruned indices =
        Pruned.of(
            shape,
            after,
            cell -> {
              Value block = x.block(cell);
              Constant own = reals.counting(before.start(Pruned.number(cell, axis)), block.size());
              return own.typed(ElementType.INT64).reshaped(block.shape());
            });
    return List.of(
        Pruned.of(shape, after, x::block),
        indices.pointingAt(x.isPlain() ? List.of() : candidates));
  }

  /** Gather, GatherElements or GatherND, with pruned indices. */
  static List<@Nullable Pruned> gather(TokenCall node) {
    Pruned data = node.operand(0);
    Pruned indices = node.operand(1);
    String kind = node.step().kind();
    require(indices.tokenAxes().size() == 1 && node.operands().size() == 2);
    int pruned = indices.tokenAxes().firstKey();
    NodeCall settings = node.settings();
    int axis = Shapes.axis(settings.attributes.integer("axis", 0), data.rank());
    boolean tuples = kind.equals("GatherND");
    require(
        tuples
            ? pruned >= settings.attributes.integer("batch_dims", 0) && pruned < indices.rank() - 1
            : kind.equals("Gather") || pruned == axis);
    int placed = kind.equals("Gather") ? axis + pruned : pruned;
    int[] candidates = TokenAxis.find(indices.targets(), data.tokens(axis).candidates());
    if (!tuples
        && candidates.length > 0
        && data.tokenAxes().keySet().equals(Set.of(axis))
        && Arrays.stream(candidates).allMatch(candidate -> candidate >= 0)) {
      Pruned numbers = data.numbered(node.reals());
      return List.of(
          CommonAxes.collect(
              indices.tokenAxes(),
              unused -> placed,
              cell ->
                  fromCandidates(node, numbers, axis, (Constant) indices.block(cell), candidates)));
    }
    Value ordered = node.ordered(data);
    Pruned places = indices.numbered(node.reals());
    return List.of(
        CommonAxes.collect(
            places.tokenAxes(), unused -> placed, cell -> node.first(ordered, places.block(cell))));
  }

  /** Gathers from a tensor that was pruned before, out of one block if that has all. */
  private static Value fromCandidates(
      TokenCall node, Pruned data, int axis, Constant targets, int[] candidates) {
    int[] wanted =
        Arrays.stream(Pruned.integers(targets)).map(target -> candidates[target]).toArray();
    boolean originals =
        Arrays.stream(wanted).allMatch(candidate -> candidate < data.tokens(axis).start(1));
    Value source =
        originals ? data.block(Map.of(axis, 0)) : data.whole(node.reals(), Map.of(), axis);
    double[] indices = Arrays.stream(wanted).asDoubleStream().toArray();
    return node.first(source, new Constant(targets.type(), targets.shape(), indices));
  }

  /** ScatterElements along the pruned axis of its indices. The result is an ordinary tensor. */
  static List<@Nullable Pruned> scatter(TokenCall node) {
    NodeCall settings = node.settings();
    int axis = Shapes.axis(settings.attributes.integer("axis", 0), node.operand(0).rank());
    Update reduction = settings.attributes.choice("reduction", Update.NONE);
    require(node.operands().size() == 3 && node.operand(1).has(axis));
    require(Arrays.equals(node.operand(1).shape(), node.operand(2).shape()));
    Value data = node.ordered(node.operand(0));
    TokenCall rest = new TokenCall(node.step(), List.of(node.operand(1), node.operand(2)));
    CommonAxes common = new CommonAxes(rest, (i, a) -> a, false);
    require(common.tokenAxes.size() == 1);
    Reals reals = node.reals();
    Value indices = common.operand(0).whole(reals, Map.of(), axis);
    Value updates = common.operand(1).whole(reals, Map.of(), axis);
    Value present =
        common.operand(0).presence(reals, axis, common.operand(0).tokens(axis).candidates());
    if (reduction == Update.ADD) {
      Value masked = reals.exactly(updates.type(), reals.times(reals.of(updates), present));
      return List.of(Pruned.plain(node.first(data, indices, masked)));
    }
    // The operator refuses constant indices that repeat, so no two candidates meet.
    require(reduction == Update.NONE && indices instanceof Constant);
    Value zeros = reals.broadcast(Constant.scalar(0), data.shape());
    Value hit = node.first(zeros, indices, reals.broadcast(present, indices.shape()));
    Value all = node.first(data, indices, updates);
    reals = node.reals();
    Value yes = reals.of(all);
    Value no = reals.of(data);
    return List.of(
        Pruned.plain(node.finished(reals.among(data.type(), reals.where(hit, yes, no), yes, no))));
  }
}
