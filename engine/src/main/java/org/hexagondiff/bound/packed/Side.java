package org.hexagondiff.bound.packed;

import org.hexagondiff.bound.rows.Range;
import org.hexagondiff.bound.rows.Rounding;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.kernel.Kernels;
import org.hexagondiff.kernel.product.Intervals;
import org.jspecify.annotations.Nullable;

/** One network's layer in a link, with its value at the origins of the variables that it reads. */
final class Side {
  private final Layer.Dense layer;
  private final Layer.@Nullable Sparse front;
  private final Range range;

  /** The inputs that are not dead, and where their weights start. */
  final int[] live;

  final int[] starts;
  int count;

  /** Each neuron at the origins, and how far rounding may have moved that. */
  final double[] centres;

  final double[] slacks;

  /** The most that the operands' radii add to each neuron. */
  final double[] radii;

  private final Intervals sums;
  private final double gamma;

  Side(Entry entry, Range range, int variables, boolean onBase, double gamma) {
    layer = entry.layer();
    front = entry.front();
    this.range = range;
    this.gamma = gamma;
    boolean summed = onBase && front == null;
    live = new int[summed ? 0 : variables];
    starts = new int[live.length];
    sums = summed ? range.sums : new Intervals(layer.size());
    radii = sums.radius;
    centres = new double[layer.size()];
    slacks = new double[layer.size()];
  }

  /** On the base, the origins are the centres of its ranges. A pass has the sums of those. */
  void readBase(Range base, Intervals operands) {
    if (front != null) {
      sumThrough(front, base, operands);
      return;
    }
    for (int j = 0; j < centres.length; j++) {
      centres[j] = range.offset[j] + sums.centre[j];
      slacks[j] = range.slack[j] + gamma * sums.magnitude[j];
    }
  }

  private void sumThrough(Layer.Sparse before, Range base, Intervals operands) {
    count = starts.length;
    for (int i = 0; i < count; i++) {
      double scale = before.weights()[i];
      double shift = before.bias()[i];
      starts[i] = i * centres.length;
      operands.centre[i] = scale * (0.5 * (base.lower[i] + base.upper[i])) + shift;
      operands.radius[i] = Math.abs(scale) * (0.5 * (base.upper[i] - base.lower[i]));
      operands.magnitude[i] =
          Math.abs(scale) * (base.magnitude(i) + Rounding.TINY) + Math.abs(shift) + Rounding.TINY;
    }
    sum(operands);
  }

  /** Sums the first {@link #count} operands, and returns the size of all terms together. */
  double sum(Intervals operands) {
    Kernels.enclosures((long) count * centres.length)
        .enclose(layer.weights(), starts, operands, count, sums, centres.length);
    double[] bias = layer.bias();
    double total = 0;
    for (int j = 0; j < centres.length; j++) {
      double magnitude = sums.magnitude[j] + Math.abs(bias[j]);
      centres[j] = bias[j] + sums.centre[j];
      slacks[j] = 2 * gamma * magnitude + Rounding.TINY;
      total += magnitude;
    }
    return total;
  }

  /** Fills the layer's range, in which each neuron is within some reach of its centre. */
  void enclose(double[] reaches) {
    System.arraycopy(live, 0, range.live, 0, count);
    System.arraycopy(starts, 0, range.liveWeights, 0, count);
    range.liveCount = count;
    System.arraycopy(layer.bias(), 0, range.offset, 0, centres.length);
    System.arraycopy(slacks, 0, range.slack, 0, centres.length);
    for (int j = 0; j < centres.length; j++) {
      range.lower[j] = centres[j] - (reaches[j] + slacks[j]);
      range.upper[j] = centres[j] + (reaches[j] + slacks[j]);
    }
  }
}
