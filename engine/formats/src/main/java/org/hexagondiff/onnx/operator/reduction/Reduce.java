package org.hexagondiff.onnx.operator.reduction;

import java.util.Arrays;
import org.hexagondiff.graph.Recipe;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.OnnxOperator;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.Indexing;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;

/** A reduction over listed axes, or a global pooling over the spatial ones. */
public final class Reduce implements OnnxOperator {
  private final Aggregate aggregate;
  private final boolean spatial;

  private Reduce(Aggregate aggregate, boolean spatial) {
    this.aggregate = aggregate;
    this.spatial = spatial;
  }

  public static Reduce spatial(Aggregate aggregate) {
    return new Reduce(aggregate, true);
  }

  static Reduce listed(Aggregate aggregate) {
    return new Reduce(aggregate, false);
  }

  @Override
  public Value lower(NodeCall call) {
    Value x = call.value(0);
    int[] all = Shapes.range(x.rank());
    if (spatial) {
      if (x.rank() < 3) {
        throw new Refusal("its input has no spatial axis");
      }
      return over(call, aggregate, x, Arrays.copyOfRange(all, 2, all.length), true);
    }
    int since = aggregate == Aggregate.SUM ? 13 : 18;
    int[] axes = call.integers("axes", 1, since, new int[0]);
    boolean keep = call.attributes.flag("keepdims", true);
    boolean idle = call.opset >= since && call.attributes.flag("noop_with_empty_axes", false);
    if (axes.length == 0) {
      return idle ? over(call, aggregate, x, axes, keep) : over(call, aggregate, x, all, keep);
    }
    return over(call, aggregate, x, axes, keep);
  }

  public static Value over(NodeCall call, Aggregate aggregate, Value x, int[] axes, boolean keep) {
    if (x.size() == 0) {
      throw new Refusal("its input is empty");
    }
    boolean[] reduced = Shapes.marked(axes, x.rank());
    int[] order = Arrays.copyOf(Shapes.without(Shapes.range(x.rank()), reduced), x.rank());
    int[] kept = x.shape().clone();
    for (int a = 0, next = x.rank() - axes.length; a < kept.length; a++) {
      if (reduced[a]) {
        order[next++] = a;
        kept[a] = 1;
      }
    }
    int groups = Shapes.size(kept);
    int[] starts = call.budget.ints(groups + 1L);
    int[] counts = call.budget.ints(groups);
    Arrays.fill(counts, x.size() / groups);
    for (int g = 0; g < groups; g++) {
      starts[g + 1] = starts[g] + counts[g];
    }
    int[] members = new Indexing(call.budget, x.shape(), order).sources();
    int[] shape = keep ? kept : Shapes.without(kept, reduced);
    if (x instanceof Constant constant
        && (aggregate == Aggregate.MAX || aggregate == Aggregate.MIN)) {
      return extremes(call, constant, aggregate == Aggregate.MAX ? 1 : -1, shape, members);
    }
    return aggregate.of(call, x, shape, starts, members, counts);
  }

  /** Picking is exact, which the graph's {@code a + relu(b - a)} need not be. */
  private static Constant extremes(
      NodeCall call, Constant x, int sign, int[] shape, int[] members) {
    int[] winners = call.budget.ints(Shapes.size(shape));
    int length = members.length / winners.length;
    for (int k = 0; k < members.length; k++) {
      if (k % length == 0 || sign * x.at(members[k]) > sign * x.at(winners[k / length])) {
        winners[k / length] = members[k];
      }
    }
    Constant picked = x.selected(call.budget, shape, winners);
    // The rounded winner need not be the real one, so the recipe names all that took part.
    String recipe =
        x.isExact()
            ? ""
            : new Recipe("extremes").with(x.recipe()).with(members).with(sign, length).finish();
    return new Constant(x.type(), shape, picked.values(), x.roundings(), recipe, x.drift());
  }
}
