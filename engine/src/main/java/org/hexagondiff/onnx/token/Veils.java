package org.hexagondiff.onnx.token;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.operator.choice.Reals;
import org.hexagondiff.onnx.tensor.Computed;
import org.hexagondiff.onnx.tensor.Constant;
import org.hexagondiff.onnx.tensor.ElementType;
import org.hexagondiff.onnx.tensor.Shapes;
import org.hexagondiff.onnx.tensor.Value;
import org.jspecify.annotations.Nullable;

/**
 * Follows scores that a computed Where sets to minus infinity, up to the softmax that reads them.
 * No layer could hold such a score, so the scores and the condition travel apart.
 */
final class Veils {
  private static final Set<String> MOVES =
      Set.of("Expand", "Identity", "Reshape", "Squeeze", "Transpose", "Unsqueeze");

  /**
   * @param open 1 where the score counts, in the scores' shape
   * @param whole lowers the tensor itself, for a reader that no rule covers
   */
  private record Veil(Value scores, Value open, Supplier<Value> whole) {}

  private final Map<String, Veil> veils = new HashMap<>();

  boolean holds(String name) {
    return veils.containsKey(name);
  }

  ElementType type(String name) {
    return Objects.requireNonNull(veils.get(name)).scores.type();
  }

  /** A stand-in with the tensor's type and shape. */
  Value outline(String name) {
    Value scores = Objects.requireNonNull(veils.get(name)).scores;
    return new Computed(scores.type(), scores.shape(), GraphBuilder.INPUT);
  }

  Value whole(String name) {
    return Objects.requireNonNull(veils.get(name)).whole.get();
  }

  /** Lowers a node whose operands are {@link #outline outlines}; null if no rule covers it. */
  @Nullable List<@Nullable Value> lower(TokenCall node, Function<String, Value> values) {
    TokenStep step = node.step();
    List<String> names = step.inputs();
    if (names.isEmpty()
        || names.contains("")
        || step.outputs().size() != 1
        || !node.prunesOnly(-1)) {
      return null;
    }
    Supplier<Value> whole = () -> node.first(names.stream().map(values).toArray(Value[]::new));
    long count = names.stream().filter(this::holds).count();
    Veil first = veils.get(names.get(0));
    if (step.kind().equals("Softmax") && first != null && names.size() == 1) {
      Value shares = MaskedSoftmax.ofOpen(node, first.scores, first.open);
      return shares == null ? null : List.of(shares);
    }
    Veil made = null;
    if (step.kind().equals("Where") && count == 0 && names.size() == 3) {
      made = where(node, whole);
    } else if (step.kind().equals("Add") && count == 1 && names.size() == 2) {
      Veil veil = Objects.requireNonNull(first != null ? first : veils.get(names.get(1)));
      Value sum = node.first(veil.scores, node.operand(first != null ? 1 : 0).value());
      made = new Veil(sum, node.scratch().broadcast(veil.open, sum.shape()), whole);
    } else if (MOVES.contains(step.kind()) && count == 1 && first != null) {
      made = new Veil(moved(node, first.scores), moved(node, first.open), whole);
    }
    if (made == null) {
      return null;
    }
    veils.put(step.outputs().get(0), made);
    return new ArrayList<>();
  }

  private static @Nullable Veil where(TokenCall node, Supplier<Value> whole) {
    Value condition = node.operand(0).value();
    Value yes = node.operand(1).value();
    Value no = node.operand(2).value();
    if (!(condition instanceof Computed)
        || condition.type() != ElementType.BOOL
        || yes.type() != no.type()
        || isBottom(yes) == isBottom(no)) {
      return null;
    }
    node.settings().attributes.requireAllRead();
    Reals reals = node.reals();
    NodeCall call = reals.call();
    int[] shape = Shapes.broadcast(condition.shape(), Shapes.broadcast(yes.shape(), no.shape()));
    Value open = isBottom(no) ? reals.of(condition) : reals.below(reals.of(condition), 0.5);
    return new Veil(
        call.broadcast(isBottom(no) ? yes : no, shape), call.broadcast(open, shape), whole);
  }

  private static boolean isBottom(Value x) {
    return x instanceof Constant constant
        && x.type().isFloating()
        && Arrays.stream(constant.values()).allMatch(GraphBuilder::isBottom);
  }

  private static Value moved(TokenCall node, Value x) {
    List<@Nullable Value> inputs = node.outlines();
    inputs.set(0, x);
    return Objects.requireNonNull(node.run(inputs).get(0));
  }
}
