package org.hexagondiff.onnx.token;

import static org.hexagondiff.onnx.token.TokenCall.require;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.lowering.Reals;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;
import org.jspecify.annotations.Nullable;

/**
 * Concat along a pruned axis. Tokens go back to the order of the tensor that they came from, and
 * new ones at the end form a block of their own. The arrangement decides what pairs, never the
 * values.
 */
final class TokenConcat {
  /** For the result of a scatter, the tensor into which it wrote. */
  private final Map<Integer, Integer> bases = new HashMap<>();

  /** One block of one operand. */
  private record Portion(Value block, List<Candidate> candidates, boolean added) {}

  /** The neuron that a token's first one was copied or scaled from; of tensor -1 if unknown. */
  private record Ancestor(int tensor, int neuron) {}

  void noteScatter(Value data, Value result) {
    if (data instanceof Computed base && result instanceof Computed written) {
      bases.put(written.tensor(), base.tensor());
    }
  }

  List<@Nullable Pruned> concat(TokenCall node) {
    NodeCall settings = node.settings();
    int axis = Shapes.axis(settings.attributes.integer("axis"), node.operand(0).rank());
    if (node.operands().stream().noneMatch(x -> x != null && x.has(axis))) {
      return Tokenwise.sideBySide(node);
    }
    settings.attributes.requireAllRead();
    List<Portion> portions = new ArrayList<>();
    int length = 0;
    for (int i = 0; i < node.operands().size(); i++) {
      Pruned x = node.operand(i);
      require(x.rank() > axis && x.tokenAxes().size() == (x.has(axis) ? 1 : 0));
      int offset = length;
      List<List<Candidate>> blocks = x.tokens(axis).blocks();
      for (int number = 0; number < blocks.size() && x.shape()[axis] > 0; number++) {
        List<Candidate> candidates =
            blocks.get(number).stream().map(candidate -> candidate.moved(offset)).toList();
        portions.add(new Portion(x.block(Map.of(axis, number)), candidates, number > 0));
      }
      length += x.shape()[axis];
    }
    int[] shape = Shapes.with(node.operand(0).shape(), axis, length);
    return List.of(arranged(node, portions, shape, axis));
  }

  private Pruned arranged(TokenCall node, List<Portion> portions, int[] shape, int axis) {
    Reals reals = node.reals();
    Portion ranked =
        portions.stream()
            .filter(portion -> !portion.candidates.stream().allMatch(Candidate::isFixed))
            .findFirst()
            .orElseThrow();
    int source = ancestor(reals.graph, ranked.block, axis, 0).tensor;
    List<Portion> originals = new ArrayList<>();
    List<Portion> added = new ArrayList<>();
    for (int i = 0; i < portions.size(); i++) {
      Portion portion = portions.get(i);
      boolean foreign = ancestor(reals.graph, portion.block, axis, 0).tensor != source;
      (i > portions.indexOf(ranked) && (portion.added || foreign) ? added : originals).add(portion);
    }
    List<Candidate> candidates = new ArrayList<>();
    List<Integer> keys = new ArrayList<>();
    for (Portion portion : originals) {
      for (int i = 0; i < portion.candidates.size(); i++) {
        Ancestor ancestor = ancestor(reals.graph, portion.block, axis, i);
        candidates.add(portion.candidates.get(i));
        keys.add(ancestor.tensor == source ? ancestor.neuron : -1);
      }
    }
    int[] order =
        Arrays.stream(Shapes.range(candidates.size()))
            .boxed()
            .sorted(Comparator.comparing(keys::get))
            .mapToInt(Integer::intValue)
            .toArray();
    List<List<Candidate>> blocks = new ArrayList<>();
    List<Value> values = new ArrayList<>();
    blocks.add(Arrays.stream(order).mapToObj(candidates::get).toList());
    values.add(joined(reals, originals.stream().map(Portion::block).toList(), axis, order));
    if (!added.isEmpty()) {
      blocks.add(added.stream().flatMap(portion -> portion.candidates.stream()).toList());
      values.add(reals.joined(added.stream().map(Portion::block).toList(), axis));
      int[] first = values.get(0).shape();
      require(values.get(1).type() == values.get(0).type());
      require(Arrays.equals(first, Shapes.with(values.get(1).shape(), axis, first[axis])));
    }
    return Pruned.of(
        shape,
        Map.of(axis, new TokenAxis(blocks, shape[axis])),
        cell -> node.finished(values.get(Pruned.number(cell, axis))));
  }

  /** Parts of one tensor are picked straight from it, which gives that very tensor if all are. */
  private static Value joined(Reals reals, List<Value> parts, int axis, int[] order) {
    Value joined = Pruned.along(reals, reals.joined(parts, axis), axis, order);
    List<Value> neurons = new ArrayList<>();
    int source = parts.get(0) instanceof Computed x ? reals.graph.source(x.tensor()) : -1;
    for (Value part : parts) {
      if (!(part instanceof Computed x)
          || reals.graph.source(x.tensor()) != source
          || !x.type().isFloating()) {
        return joined;
      }
      double[] numbers = reals.budget.doubles(x.size(), j -> reals.graph.source(x.tensor(), j));
      neurons.add(new Constant(ElementType.INT64, x.shape(), numbers));
    }
    Constant picked = (Constant) Pruned.along(reals, reals.joined(neurons, axis), axis, order);
    int tensor = reals.graph.select(reals.name, source, Pruned.integers(picked));
    return ((Computed) joined).picked(joined.shape(), tensor);
  }

  private Ancestor ancestor(GraphBuilder graph, Value block, int axis, int token) {
    if (!(block instanceof Computed x)) {
      return new Ancestor(-1, -1);
    }
    int tensor = bases.getOrDefault(x.tensor(), x.tensor());
    int neuron = token * Shapes.size(x.shape(), axis + 1, x.rank());
    while (graph.layer(tensor) instanceof Layer.Sparse layer
        && layer.starts()[neuron + 1] - layer.starts()[neuron] == 1) {
      neuron = layer.columns()[layer.starts()[neuron]];
      tensor = bases.getOrDefault(layer.input(), layer.input());
    }
    return new Ancestor(tensor, neuron);
  }
}
