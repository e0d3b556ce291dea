package org.hexagondiff.onnx.token;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.hexagondiff.lowering.Reals;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;

/**
 * An ONNX tensor of which some axes run over candidates instead of places. A candidate that is not
 * there holds what its token would have been. Without such axes it is an ordinary tensor.
 *
 * @param shape the model's own shape
 * @param tokenAxes those axes
 * @param blocks the values, by the number of their block on each of those axes
 * @param targets if not empty, the values are constants that each stand for the place of one of
 *     these
 * @param cleared an axis on which candidates that are not there hold 0, or -1
 */
record Pruned(
    int[] shape,
    SortedMap<Integer, TokenAxis> tokenAxes,
    Map<Map<Integer, Integer>, Value> blocks,
    List<Candidate> targets,
    int cleared) {

  static Pruned plain(Value value) {
    return of(value.shape(), Map.of(), cell -> value);
  }

  /** Makes each block from its numbers on the axes. */
  static Pruned of(
      int[] shape,
      Map<Integer, TokenAxis> tokenAxes,
      Function<Map<Integer, Integer>, Value> block) {
    SortedMap<Integer, TokenAxis> sorted = new TreeMap<>(tokenAxes);
    Map<Map<Integer, Integer>, Value> blocks = new HashMap<>();
    cells(sorted).forEach(cell -> blocks.put(cell, block.apply(cell)));
    return new Pruned(shape, sorted, blocks, List.of(), -1);
  }

  /** Every choice of one block on each axis, the first blocks first. */
  static List<Map<Integer, Integer>> cells(SortedMap<Integer, TokenAxis> tokenAxes) {
    List<Map<Integer, Integer>> cells = List.of(Map.of());
    for (Map.Entry<Integer, TokenAxis> axis : tokenAxes.entrySet()) {
      List<Map<Integer, Integer>> longer = new ArrayList<>();
      for (Map<Integer, Integer> cell : cells) {
        for (int block = 0; block < axis.getValue().blocks().size(); block++) {
          longer.add(with(cell, axis.getKey(), block));
        }
      }
      cells = longer;
    }
    return cells;
  }

  static <T> Map<Integer, T> with(Map<Integer, T> known, int axis, T value) {
    Map<Integer, T> all = new TreeMap<>(known);
    all.put(axis, value);
    return all;
  }

  static <T> Map<Integer, T> without(Map<Integer, T> known, int axis) {
    Map<Integer, T> rest = new TreeMap<>(known);
    rest.remove(axis);
    return rest;
  }

  boolean isPlain() {
    return tokenAxes.isEmpty();
  }

  boolean has(int axis) {
    return tokenAxes.containsKey(axis);
  }

  int rank() {
    return shape.length;
  }

  ElementType type() {
    return blocks.values().iterator().next().type();
  }

  TokenAxis tokens(int axis) {
    TokenAxis tokens = tokenAxes.get(axis);
    return tokens == null ? TokenAxis.plain(shape[axis]) : tokens;
  }

  /** The cell may name other axes too. */
  Value block(Map<Integer, Integer> cell) {
    Map<Integer, Integer> own = new TreeMap<>(cell);
    own.keySet().retainAll(tokenAxes.keySet());
    return Objects.requireNonNull(blocks.get(own));
  }

  Value value() {
    return block(Map.of());
  }

  Pruned pointingAt(List<Candidate> candidates) {
    return new Pruned(shape, tokenAxes, blocks, candidates, cleared);
  }

  Pruned clearedOn(int axis) {
    return new Pruned(shape, tokenAxes, blocks, targets, axis);
  }

  /** All blocks along one axis, joined. */
  Value whole(Reals reals, Map<Integer, Integer> cell, int axis) {
    List<Value> parts = new ArrayList<>();
    for (int block = 0; block < tokens(axis).blocks().size(); block++) {
      parts.add(block(with(cell, axis, block)));
    }
    return reals.joined(parts, axis);
  }

  /** The same with an axis in another arrangement of its candidates. */
  Pruned arranged(Reals reals, int axis, TokenAxis like) {
    if (like.equals(tokens(axis))) {
      return this;
    }
    List<Candidate> own = tokens(axis).candidates();
    return of(
        shape,
        with(tokenAxes, axis, like),
        cell -> {
          int[] order = TokenAxis.find(like.blocks().get(number(cell, axis)), own);
          return along(reals, whole(reals, cell, axis), axis, order);
        });
  }

  /** The same with numbers in place of its {@link #targets}. */
  Pruned numbered(Reals reals) {
    if (targets.isEmpty()) {
      return this;
    }
    Value places = TokenAxis.places(reals, targets);
    return of(
        shape,
        tokenAxes,
        cell -> {
          Constant block = (Constant) block(cell);
          return reals.exactly(type(), reals.selected(places, block.shape(), integers(block)));
        });
  }

  /** The same with an axis in the model's own order, which then depends on all the ranks. */
  Pruned ordered(Reals reals, int axis) {
    Pruned x = numbered(reals);
    TokenAxis tokens = tokens(axis);
    if (tokens.isFixed()) {
      int[] order = TokenAxis.find(TokenAxis.plain(shape[axis]).candidates(), tokens.candidates());
      return of(
          shape,
          without(tokenAxes, axis),
          cell -> along(reals, x.whole(reals, cell, axis), axis, order));
    }
    Value occupancy = tokens.occupancy(reals);
    return of(
        shape,
        without(tokenAxes, axis),
        cell -> {
          Value all = reals.of(x.whole(reals, cell, axis));
          Value box = all.grouped(axis, axis + 1);
          Value placed = reals.among(type(), reals.product(occupancy, box), all);
          return placed.reshaped(Shapes.with(all.shape(), axis, shape[axis]));
        });
  }

  /**
   * For each candidate of a block, whether it is there, shaped to broadcast over a tensor's axis.
   */
  Value presence(Reals reals, int axis, List<Candidate> candidates) {
    return TokenAxis.presence(reals, candidates)
        .reshaped(Shapes.column(rank(), axis, candidates.size()));
  }

  /** A block's numbers, with 0 for the candidates on an axis that are not there. */
  Value masked(Reals reals, Map<Integer, Integer> cell, int axis) {
    List<Candidate> candidates = tokens(axis).blocks().get(number(cell, axis));
    Value numbers = reals.of(block(cell));
    return cleared == axis ? numbers : reals.times(numbers, presence(reals, axis, candidates));
  }

  /** The mean along an axis of the candidates that are there. */
  Value mean(Reals reals, Map<Integer, Integer> cell, int axis) {
    Value all = reals.of(whole(reals, cell, axis));
    Value kept = reals.times(all, presence(reals, axis, tokens(axis).candidates()));
    return reals.over(reals.total(kept, axis), Constant.scalar(shape[axis]));
  }

  static int number(Map<Integer, Integer> cell, int axis) {
    return cell.getOrDefault(axis, 0);
  }

  static Value along(Reals reals, Value x, int axis, int[] visited) {
    if (Arrays.equals(visited, Shapes.range(x.shape()[axis]))) {
      return x;
    }
    return reals.along(x, axis, visited);
  }

  static int[] integers(Constant constant) {
    return Arrays.stream(constant.values()).mapToInt(value -> (int) value).toArray();
  }
}
