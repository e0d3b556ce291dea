package org.hexagondiff.onnx.operator.resampling;

import org.hexagondiff.graph.MemoryBudget;
import org.hexagondiff.tensor.Shapes;

/**
 * The linear or cubic filter of a Resize, applied one axis at a time. Its weights are float32
 * numbers, as a runtime's are, and count as stored.
 *
 * @param bend the cubic's coefficient
 * @param widens whether it widens to prevent aliasing when an axis shrinks
 * @param excludes whether elements past the edge get no weight, instead of being the edge's
 */
record Interpolation(boolean cubic, float bend, boolean widens, boolean excludes) {
  /** The weights of one output on the inputs from {@code first} on. */
  @SuppressWarnings("ArrayRecordComponent") // Taps are never compared.
  record Taps(int first, double[] weights) {}

  Taps taps(ResizeAxis axis, int index, MemoryBudget budget) {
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
      return ((bend + 2) * distance - (bend + 3)) * distance * distance + 1;
    }
    return distance < 2
        ? ((bend * distance - 5 * bend) * distance + 8 * bend) * distance - 4 * bend
        : 0;
  }
}
