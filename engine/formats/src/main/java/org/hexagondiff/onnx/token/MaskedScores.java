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
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.lowering.Reals;
import org.hexagondiff.onnx.call.Form;
import org.hexagondiff.onnx.operator.OnnxOperators;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;
import org.jspecify.annotations.Nullable;

/**
 * Follows scores that a computed Where sets to minus infinity, up to the softmax that reads them.
 * No layer could hold such a score, so the scores and the condition travel apart.
 */
final class MaskedScores {
  /**
   * @param open 1 where the score counts, in the scores' shape
   * @param mask the highest constant that stands for minus infinity
   * @param whole lowers the tensor itself, for a reader that no rule covers
   */
  private record Masked(Value scores, Value open, double mask, Supplier<Value> whole) {}

  private final Map<String, Masked> masked = new HashMap<>();

  boolean holds(String name) {
    return masked.containsKey(name);
  }

  ElementType type(String name) {
    return Objects.requireNonNull(masked.get(name)).scores.type();
  }

  /** A stand-in with the tensor's type and shape. */
  Value outline(String name) {
    Value scores = Objects.requireNonNull(masked.get(name)).scores;
    return new Computed(scores.type(), scores.shape(), GraphBuilder.INPUT);
  }

  Value whole(String name) {
    return Objects.requireNonNull(masked.get(name)).whole.get();
  }

  /** Lowers a node whose operands are {@link #outline outlines}; null if no rule covers it. */
  @Nullable List<@Nullable Value> lower(TokenCall given, Function<String, Value> values) {
    TokenStep step = given.step();
    List<String> names = step.inputs();
    if (names.isEmpty() || names.contains("") || step.outputs().size() != 1) {
      return null;
    }
    boolean masks =
        step.kind().equals("Where")
            && given.operands().stream()
                .anyMatch(x -> x != null && x.isPlain() && isBottom(x.value()));
    if (!masks && names.stream().noneMatch(this::holds)) {
      return null;
    }
    TokenCall node = given.mapped(x -> Pruned.plain(given.ordered(x)));
    Supplier<Value> whole = () -> node.first(names.stream().map(values).toArray(Value[]::new));
    long count = names.stream().filter(this::holds).count();
    Masked first = masked.get(names.get(0));
    if (step.kind().equals("Softmax") && first != null && names.size() == 1) {
      Value shares = MaskedSoftmax.ofOpen(node, first.scores, first.open);
      return shares == null ? null : List.of(shares);
    }
    Masked made = null;
    if (step.kind().equals("Where") && count == 0 && names.size() == 3) {
      made = where(node, whole);
    } else if (step.kind().equals("Add") && count == 1 && names.size() == 2) {
      Masked found = Objects.requireNonNull(first != null ? first : masked.get(names.get(1)));
      Value term = node.operand(first != null ? 1 : 0).value();
      requireOutweighed(node, term, found.mask);
      Value sum = node.first(found.scores, term);
      made = new Masked(sum, node.reals().broadcast(found.open, sum.shape()), found.mask, whole);
    } else if (OnnxOperators.form(step.kind()) == Form.REARRANGEMENT
        && first != null
        && node.settings().varying().equals(Set.of(0))) {
      made = new Masked(moved(node, first.scores), moved(node, first.open), first.mask, whole);
    }
    if (made == null) {
      return null;
    }
    masked.put(step.outputs().get(0), made);
    return new ArrayList<>();
  }

  private static @Nullable Masked where(TokenCall node, Supplier<Value> whole) {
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
    int[] shape = Shapes.broadcast(condition.shape(), Shapes.broadcast(yes.shape(), no.shape()));
    Value open = isBottom(no) ? reals.of(condition) : reals.below(reals.of(condition), 0.5);
    Value scores = isBottom(no) ? yes : no;
    Constant masks = (Constant) (isBottom(no) ? no : yes);
    double mask = Arrays.stream(masks.values()).max().orElse(0);
    requireOutweighed(node, scores, mask);
    scores = reals.broadcast(scores, shape);
    open = amidEarlierMasks(reals, reals.real(reals.broadcast(open, shape)), scores, masks, mask);
    return new Masked(scores, open, mask, whole);
  }

  /**
   * An open score that was masked before need not outweigh a hidden one. If the two masks are one
   * number, hiding such a score changes nothing, so it counts as open. Otherwise it counts as
   * hidden, and a row that has no better score leaves the domain of the softmax.
   */
  private static Value amidEarlierMasks(
      Reals reals, Computed open, Value scores, Constant masks, double highest) {
    double[] kept = reals.budget.doubles(open.size());
    double[] opened = reals.budget.doubles(open.size());
    boolean outweighs = true;
    boolean same = masks.isUniform() && Double.isFinite(highest);
    for (int j = 0; j < kept.length; j++) {
      double earlier =
          scores instanceof Computed x
              ? reals.graph.maskOf(x.tensor(), j)
              : ((Constant) scores).at(j);
      boolean masked = GraphBuilder.isBottom(earlier);
      kept[j] = masked ? 0 : 1;
      opened[j] = 1 - kept[j];
      outweighs &= !masked || earlier > highest;
      same &= !masked || earlier == highest;
    }
    return outweighs
        ? open
        : reals.affine(
            open,
            new Constant(open.type(), open.shape(), kept),
            same ? new Constant(open.type(), open.shape(), opened) : Constant.scalar(0));
  }

  /** A finite mask hides a score only while the others are far smaller than it. */
  private static void requireOutweighed(TokenCall node, Value x, double mask) {
    if (x instanceof Computed computed) {
      node.step().graph().requireOutweighed(computed.tensor(), mask);
    } else if (Double.isFinite(mask)
        && Arrays.stream(((Constant) x).values())
            .anyMatch(c -> Math.abs(c) > 1e31 && !GraphBuilder.isBottom(c))) {
      throw new Refusal("a constant is nearly as large as the mask beside it");
    }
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
