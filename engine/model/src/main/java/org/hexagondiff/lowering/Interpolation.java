package org.hexagondiff.lowering;

import java.util.Arrays;
import org.hexagondiff.graph.MemoryBudget;
import org.hexagondiff.graph.SparseRows;
import org.hexagondiff.tensor.Computed;
import org.hexagondiff.tensor.Shapes;
import org.hexagondiff.tensor.Value;
import org.jspecify.annotations.Nullable;

/**
 * The linear or cubic filter of a resizing, applied one axis at a time. Its weights are float32
 * numbers, as a runtime's are, and count as stored.
 *
 * @param coefficient the cubic's
 * @param widens whether it widens to prevent aliasing when an axis shrinks
 * @param excludes whether elements past the edge get no weight, instead of being the edge's
 */
public record Interpolation(boolean cubic, float coefficient, boolean widens, boolean excludes) {
  /** The weights of one output on the inputs from {@code first} on. */
  @SuppressWarnings("ArrayRecordComponent") // Taps are never compared.
  private record Taps(int first, double[] weights) {}

  /**
   * Resizes each axis whose scale is not 1, by one sparse layer.
   *
   * @param filter null to take the nearest element
   * @param outside the value where a crop leaves the input
   */
  public static Value resized(
      NodeBuilder node,
      Value input,
      ResizeAxis[] axes,
      @Nullable Interpolation filter,
      double outside) {
    Value x = input;
    for (int a = 0; a < axes.length; a++) {
      ResizeAxis axis = axes[a];
      if (axis.scale() == 1) {
        continue;
      }
      if (filter == null && axis.mapping() != ResizeAxis.Mapping.TF_CROP_AND_RESIZE) {
        int[] visited = node.budget.ints(axis.output(), axis::nearest);
        x = node.along(x, a, visited);
        continue;
      }
      Shapes.size(Shapes.with(x.shape(), a, axis.output()));
      Taps[] taps = new Taps[axis.output()];
      for (int i = 0; i < taps.length; i++) {
        if (axis.isOutside(i)) {
          taps[i] = new Taps(0, new double[0]);
        } else if (filter == null) {
          taps[i] = new Taps(axis.nearest(i), new double[] {1});
        } else {
          taps[i] = filter.taps(axis, i, node.budget);
        }
      }
      x = filtered(node, node.real(x), a, taps, outside);
    }
    return x;
  }

  /** The straight line between two neighbours on an axis, at each position. It ends flat. */
  public static Computed between(NodeBuilder node, Computed x, int axis, double[] positions) {
    Shapes.size(Shapes.with(x.shape(), axis, positions.length));
    Taps[] taps = new Taps[positions.length];
    for (int i = 0; i < taps.length; i++) {
      double at = Math.max(0, Math.min(x.shape()[axis] - 1, positions[i]));
      double share = at - Math.floor(at);
      taps[i] = new Taps((int) at, share == 0 ? new double[] {1} : new double[] {1 - share, share});
    }
    return filtered(node, x, axis, taps, 0);
  }

  /** An output without taps takes the value from outside. */
  private static Computed filtered(
      NodeBuilder node, Computed x, int axis, Taps[] taps, double outside) {
    int[] shape = Shapes.with(x.shape(), axis, taps.length);
    int size = Shapes.size(shape);
    int inner = Shapes.size(shape, axis + 1, shape.length);
    long terms = Arrays.stream(taps).mapToLong(t -> t.weights().length).sum();
    SparseRows rows = new SparseRows(node.budget, size, terms * (size / taps.length));
    for (int j = 0; j < size; j++) {
      Taps row = taps[j / inner % taps.length];
      int start = j / inner / taps.length * x.shape()[axis] + row.first();
      for (int k = 0; k < row.weights().length; k++) {
        rows.term((start + k) * inner + j % inner, row.weights()[k]);
      }
      rows.endRow(row.weights().length == 0 ? outside : 0);
    }
    return x.next(node.graph.add(node.name, rows.over(x.tensor()))).reshaped(shape);
  }

  private Taps taps(ResizeAxis axis, int index, MemoryBudget budget) {
    float squeeze = widens ? Math.min(axis.scale(), 1) : 1;
    float x = axis.coordinate(index);
    if (!cubic && !widens) {
      x = Math.max(0, Math.min(axis.input() - 1, x));
    }
    int reach = Shapes.dimension((long) Math.ceil((cubic ? 2 : 1) / squeeze));
    int base = (int) Math.floor(x);
    int first = axis.clamped(base - reach + 1);
    double[] weights = budget.doubles(axis.clamped(base + reach) - first + 1);
    budget.spend(reach);
    float total = 0;
    for (int step = 1 - reach; step <= reach; step++) {
      int source = base + step;
      if (!excludes || source == axis.clamped(source)) {
        float weight = weight(Math.abs(step - (x - base)) * squeeze);
        weights[axis.clamped(source) - first] += weight;
        total += weight;
      }
    }
    for (int k = 0; k < weights.length; k++) {
      weights[k] = (float) (widens || (cubic && excludes) ? weights[k] / total : weights[k]);
    }
    return new Taps(first, weights);
  }

  private float weight(float distance) {
    if (!cubic) {
      return Math.max(0, 1 - distance);
    }
    if (distance <= 1) {
      return ((coefficient + 2) * distance - (coefficient + 3)) * distance * distance + 1;
    }
    return distance < 2
        ? ((coefficient * distance - 5 * coefficient) * distance + 8 * coefficient) * distance
            - 4 * coefficient
        : 0;
  }
}
