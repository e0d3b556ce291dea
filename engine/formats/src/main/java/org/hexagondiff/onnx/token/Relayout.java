package org.hexagondiff.onnx.token;

import static org.hexagondiff.onnx.token.TokenCall.require;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.hexagondiff.lowering.Reals;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;
import org.jspecify.annotations.Nullable;

/**
 * Operators that only move elements. Run on the elements' own numbers, such an operator shows what
 * becomes of each pruned axis: a stretch of it is an axis of the result, or one place is left.
 */
final class Relayout {
  private final Reals reals;
  private final int[] from;
  private final int[] to;
  private final int[] sources;

  /** For each pruned axis that is left, the result's. */
  private final Map<Integer, Integer> moves = new TreeMap<>();

  private Relayout(Reals reals, int[] from, Constant traced) {
    this.reals = reals;
    this.from = from;
    to = traced.shape();
    sources = Pruned.integers(traced);
  }

  static List<@Nullable Pruned> lower(TokenCall node) {
    require(node.prunesOnly(0));
    Pruned x = node.operand(0);
    double[] numbers = node.step().graph().budget().doubles(Shapes.size(x.shape()), j -> j);
    List<@Nullable Value> inputs = node.outlines();
    require(inputs.stream().skip(1).allMatch(input -> input == null || input instanceof Constant));
    inputs.set(0, new Constant(ElementType.INT64, x.shape(), numbers));
    List<@Nullable Pruned> outputs = new ArrayList<>();
    for (Value traced : node.run(inputs)) {
      require(traced instanceof Constant && traced.size() > 0);
      Constant places = (Constant) Objects.requireNonNull(traced);
      outputs.add(new Relayout(node.reals(), x.shape(), places).of(x));
    }
    return outputs;
  }

  private Pruned of(Pruned operand) {
    Pruned x = operand;
    Map<Integer, TokenAxis> tokenAxes = new TreeMap<>();
    for (int axis : operand.tokenAxes().keySet()) {
      int start = coordinate(sources[0], from, axis);
      if (Arrays.stream(sources).allMatch(source -> coordinate(source, from, axis) == start)) {
        x = sliced(x, axis, start, 1).ordered(reals, axis);
      } else {
        int moved =
            IntStream.range(0, to.length).filter(b -> walks(axis, b, start)).findFirst().orElse(-1);
        require(moved >= 0);
        x = sliced(x, axis, start, to[moved]);
        moves.put(axis, moved);
        tokenAxes.put(moved, x.tokens(axis));
      }
    }
    Pruned rest = x;
    return Pruned.of(to, tokenAxes, cell -> block(rest, operand, cell)).pointingAt(x.targets());
  }

  /** Whether the result's axis walks along the pruned one, and nothing else does. */
  private boolean walks(int axis, int moved, int start) {
    for (int j = 0; j < sources.length; j++) {
      int steps = coordinate(j, to, moved);
      if (coordinate(sources[j], from, axis) != start + steps
          || sources[j] != sources[j - steps * stride(to, moved)] + steps * stride(from, axis)) {
        return false;
      }
    }
    return true;
  }

  private Pruned sliced(Pruned x, int axis, int start, int length) {
    List<List<Candidate>> candidates = new ArrayList<>();
    List<int[]> kept = new ArrayList<>();
    List<Integer> numbers = new ArrayList<>();
    for (int number = 0; number < x.tokens(axis).blocks().size(); number++) {
      List<Candidate> block = x.tokens(axis).blocks().get(number);
      int[] left =
          IntStream.range(0, block.size())
              .filter(i -> block.get(i).within(start, length) != null)
              .toArray();
      if (left.length > 0) {
        candidates.add(
            Arrays.stream(left)
                .mapToObj(i -> Objects.requireNonNull(block.get(i).within(start, length)))
                .toList());
        kept.add(left);
        numbers.add(number);
      }
    }
    return Pruned.of(
            Shapes.with(x.shape(), axis, length),
            Pruned.with(x.tokenAxes(), axis, new TokenAxis(candidates, length)),
            cell -> {
              int number = Pruned.number(cell, axis);
              Value block = x.block(Pruned.with(cell, axis, numbers.get(number)));
              return Pruned.along(reals, block, axis, kept.get(number));
            })
        .pointingAt(x.targets());
  }

  private Value block(Pruned x, Pruned operand, Map<Integer, Integer> cell) {
    Map<Integer, Integer> own = new TreeMap<>();
    moves.forEach((axis, moved) -> own.put(axis, Pruned.number(cell, moved)));
    Value block = x.block(own);
    int[] shape = to.clone();
    moves.forEach((axis, moved) -> shape[moved] = block.shape()[axis]);
    int[] picked = reals.budget.ints(Shapes.size(shape));
    for (int j = 0; j < picked.length; j++) {
      int first = 0;
      for (int b = 0; b < to.length; b++) {
        first = first * to[b] + (moves.containsValue(b) ? 0 : coordinate(j, shape, b));
      }
      for (int axis = 0; axis < from.length; axis++) {
        Integer moved = moves.get(axis);
        int other = operand.has(axis) ? 0 : coordinate(sources[first], from, axis);
        picked[j] =
            picked[j] * block.shape()[axis] + (moved == null ? other : coordinate(j, shape, moved));
      }
    }
    return Arrays.equals(picked, Shapes.range(block.size()))
        ? block.reshaped(shape)
        : reals.selected(block, shape, picked);
  }

  private static int coordinate(int element, int[] shape, int axis) {
    return element / stride(shape, axis) % shape[axis];
  }

  private static int stride(int[] shape, int axis) {
    int stride = 1;
    for (int later = axis + 1; later < shape.length; later++) {
      stride *= shape[later];
    }
    return stride;
  }
}
