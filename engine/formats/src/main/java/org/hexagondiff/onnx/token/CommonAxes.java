package org.hexagondiff.onnx.token;

import static org.hexagondiff.onnx.token.TokenCall.require;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntBinaryOperator;
import java.util.function.IntUnaryOperator;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;
import org.jspecify.annotations.Nullable;

/** A node's operands on common axes, with the same candidates in the same arrangement. */
final class CommonAxes {
  final SortedMap<Integer, TokenAxis> tokenAxes = new TreeMap<>();

  private final TokenCall node;
  private final IntBinaryOperator common;
  private final boolean broadcasts;
  private final List<@Nullable Pruned> operands = new ArrayList<>();

  /**
   * @param common gives the common axis of an operand's axis
   * @param broadcasts whether the operator repeats an axis of length 1
   */
  CommonAxes(TokenCall node, IntBinaryOperator common, boolean broadcasts) {
    this.node = node;
    this.common = common;
    this.broadcasts = broadcasts;
    // The largest operand sets the arrangement: it holds the tokens themselves.
    Map<Integer, Integer> sizes = new HashMap<>();
    for (int i = 0; i < node.operands().size(); i++) {
      Pruned x = node.operands().get(i);
      for (int axis = 0; x != null && axis < x.rank(); axis++) {
        int at = common.applyAsInt(i, axis);
        if (x.has(axis) && Shapes.size(x.shape()) > sizes.getOrDefault(at, 0)) {
          sizes.put(at, Shapes.size(x.shape()));
          tokenAxes.put(at, x.tokens(axis));
        }
      }
    }
    for (int i = 0; i < node.operands().size(); i++) {
      Pruned x = node.operands().get(i);
      operands.add(x == null ? null : aligned(i, x));
    }
  }

  /** The axes of an operator that broadcasts its operands against each other. */
  static CommonAxes broadcasting(TokenCall node) {
    int rank = node.operands().stream().mapToInt(x -> x == null ? 0 : x.rank()).max().orElse(0);
    return new CommonAxes(node, (i, axis) -> axis + rank - node.operand(i).rank(), true);
  }

  Pruned operand(int index) {
    return Objects.requireNonNull(operands.get(index));
  }

  /** A cell of the common axes as one of an operand's own. */
  Map<Integer, Integer> cellOf(int index, Map<Integer, Integer> cell) {
    Map<Integer, Integer> own = new TreeMap<>();
    for (int axis : operand(index).tokenAxes().keySet()) {
      own.put(axis, Pruned.number(cell, common.applyAsInt(index, axis)));
    }
    return own;
  }

  /** Runs the operator on each cell. Its outputs have the common axes where {@code placed} says. */
  List<@Nullable Pruned> run(IntUnaryOperator placed) {
    Map<Map<Integer, Integer>, List<@Nullable Value>> results = new HashMap<>();
    int count = 0;
    for (Map<Integer, Integer> cell : Pruned.cells(tokenAxes)) {
      List<@Nullable Value> blocks = new ArrayList<>();
      for (int i = 0; i < operands.size(); i++) {
        blocks.add(operands.get(i) == null ? null : operand(i).block(cellOf(i, cell)));
      }
      List<@Nullable Value> outputs = node.run(blocks);
      results.put(cell, outputs);
      count = outputs.size();
    }
    List<@Nullable Pruned> outputs = new ArrayList<>();
    for (int k = 0; k < count; k++) {
      int output = k;
      boolean given = results.values().iterator().next().get(k) != null;
      Function<Map<Integer, Integer>, Value> block =
          cell -> Objects.requireNonNull(Objects.requireNonNull(results.get(cell)).get(output));
      outputs.add(given ? collect(tokenAxes, placed, block) : null);
    }
    return outputs;
  }

  /** Makes a tensor of a block for each cell, with its axes where {@code placed} says. */
  static Pruned collect(
      SortedMap<Integer, TokenAxis> tokenAxes,
      IntUnaryOperator placed,
      Function<Map<Integer, Integer>, Value> block) {
    Map<Map<Integer, Integer>, Value> blocks = new HashMap<>();
    SortedMap<Integer, TokenAxis> axes = new TreeMap<>();
    int[] shape = {};
    for (Map<Integer, Integer> cell : Pruned.cells(tokenAxes)) {
      Value value = block.apply(cell);
      shape = value.shape().clone();
      Map<Integer, Integer> own = new TreeMap<>();
      for (Map.Entry<Integer, TokenAxis> entry : tokenAxes.entrySet()) {
        int axis = placed.applyAsInt(entry.getKey());
        int number = Pruned.number(cell, entry.getKey());
        TokenAxis tokens = entry.getValue();
        require(axis < shape.length && shape[axis] == tokens.blocks().get(number).size());
        shape[axis] = tokens.length();
        own.put(axis, number);
        axes.put(axis, tokens);
      }
      blocks.put(own, value);
    }
    return new Pruned(shape, axes, blocks, List.of(), -1);
  }

  private Pruned aligned(int index, Pruned operand) {
    Pruned x = operand;
    for (int axis = 0; axis < x.rank(); axis++) {
      TokenAxis tokens = tokenAxes.get(common.applyAsInt(index, axis));
      if (tokens != null && x.has(axis)) {
        require(tokens.hasCandidatesOf(x.tokens(axis)));
        x = x.arranged(node.reals(), axis, tokens);
      } else if (tokens != null && !(broadcasts && x.shape()[axis] == 1)) {
        x = spread(x, axis, tokens);
      }
    }
    return x;
  }

  /** A constant that is the same in every place, for each candidate instead. */
  private Pruned spread(Pruned x, int axis, TokenAxis tokens) {
    require(x.shape()[axis] == tokens.length());
    return Pruned.of(
        x.shape(),
        Pruned.with(x.tokenAxes(), axis, tokens),
        cell -> {
          require(x.block(cell) instanceof Constant constant && constant.isExact());
          Constant all = (Constant) x.block(cell);
          Value even = Pruned.along(node.reals(), all, axis, new int[tokens.length()]);
          require(Arrays.equals(all.values(), ((Constant) even).values()));
          int candidates = tokens.blocks().get(Pruned.number(cell, axis)).size();
          return Pruned.along(node.reals(), all, axis, new int[candidates]);
        });
  }
}
