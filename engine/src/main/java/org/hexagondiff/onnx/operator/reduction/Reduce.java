package org.hexagondiff.onnx.operator.reduction;

import java.util.Arrays;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.onnx.call.NodeCall;
import org.hexagondiff.onnx.call.Operator;
import org.hexagondiff.onnx.tensor.Indexing;
import org.hexagondiff.onnx.tensor.Shapes;
import org.hexagondiff.onnx.tensor.Value;

/** A reduction over listed axes, or a global pooling over the spatial ones. */
public final class Reduce implements Operator {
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
    return aggregate.of(call, x, shape, starts, members, counts);
  }
}
