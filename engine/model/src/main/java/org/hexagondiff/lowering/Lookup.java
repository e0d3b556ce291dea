package org.hexagondiff.lowering;

import java.util.Arrays;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;

/**
 * Computed indices along one axis, as matrices of ones and zeros that multiply the data.
 *
 * @param hits for each slice, index and position: whether the index names that position
 * @param apart whether the indices vary along the later axes, so that each has its own slices
 */
public record Lookup(Reals reals, Value hits, int axis, boolean apart) {
  /** The indices have the rank of the data, whose axis has this length. */
  public static Lookup of(Reals reals, Value indices, int axis, int length) {
    Hull hull = requireInside(reals, indices, -length, length);
    Value box = reals.of(indices).grouped(axis, axis + 1);
    boolean apart = !repeats(reals, reals.real(box), box.shape()[2]);
    Value column = apart ? sliced(reals, box, true) : reals.slice(box, 2, 0, 1);
    Value hits = reals.same(column, reals.counting(0, length));
    if (hull.least() < 0) {
      hits = reals.plus(hits, reals.same(column, reals.counting(-length, length)));
    }
    return new Lookup(reals, hits, axis, apart);
  }

  /** A runtime stops at an index outside, so no verdict may pass over one. */
  public static Hull requireInside(Reals reals, Value indices, int least, int length) {
    if (indices.type().isFloating() || indices.size() == 0) {
      throw new Refusal("its indices must be integers, and at least one");
    }
    Hull hull = Hull.of(reals.graph, reals.of(indices));
    if (!hull.isWithin(least, length - 1)) {
      throw new Refusal("a computed index may lie outside " + least + " to " + (length - 1));
    }
    return hull;
  }

  /** The data at the indices. The other axes stay as they are. */
  public Value gather(Value data) {
    Value picked = reals.product(hits, sliced(reals, data.grouped(axis, axis + 1), apart));
    return restored(picked, Shapes.with(data.shape(), axis, hits.shape()[1]));
  }

  /** The data with the updates put in one after another, so that the last of two stays. */
  public Value scatter(Value data, Value updates, Update reduction) {
    Value result = sliced(reals, data.grouped(axis, axis + 1), apart);
    Value fresh = sliced(reals, updates.grouped(axis, axis + 1), apart);
    Value targets = reals.transposed(hits, 0, 2, 1);
    if (reduction == Update.ADD) {
      return restored(reals.plus(result, reals.product(targets, fresh)), data.shape());
    }
    for (int k = 0; k < hits.shape()[1]; k++) {
      Value hit = reals.slice(targets, 2, k, 1);
      Value update = reals.slice(fresh, 1, k, 1);
      result = reals.where(hit, reduction.of(reals, result, update), result);
    }
    return restored(result, data.shape());
  }

  private static Value sliced(NodeBuilder node, Value box, boolean apart) {
    int[] shape = box.shape();
    return apart ? node.transposed(box, 0, 2, 1).reshaped(shape[0] * shape[2], shape[1], 1) : box;
  }

  private Value restored(Value slices, int[] shape) {
    return apart ? reals.fromRows(slices, shape, axis) : slices.reshaped(shape);
  }

  /** Whether each run of neurons holds copies of one, as after Expand. */
  private static boolean repeats(NodeBuilder node, Computed x, int run) {
    if (!(node.graph.layer(x.tensor()) instanceof Layer.Sparse layer)) {
      return run == 1;
    }
    int[] at = layer.starts();
    for (int j = 1; j < x.size(); j++) {
      if (j % run > 0
          && !(layer.bias()[j] == layer.bias()[j - 1]
              && Arrays.equals(layer.columns(), at[j - 1], at[j], layer.columns(), at[j], at[j + 1])
              && Arrays.equals(
                  layer.weights(), at[j - 1], at[j], layer.weights(), at[j], at[j + 1]))) {
        return false;
      }
    }
    return true;
  }
}
