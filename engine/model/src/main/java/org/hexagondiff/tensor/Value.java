package org.hexagondiff.tensor;

import org.hexagondiff.graph.Refusal;

/** A tensor, in row-major order. Nobody writes to its arrays. */
public sealed interface Value permits Constant, Computed {
  ElementType type();

  int[] shape();

  /** The same elements in another shape of the same size. */
  Value reshaped(int... shape);

  /** In three axes: those before {@code from}, those from there up to {@code to}, and the rest. */
  default Value grouped(int from, int to) {
    int[] shape = shape();
    return reshaped(
        Shapes.size(shape, 0, from), Shapes.size(shape, from, to), Shapes.size(shape, to, rank()));
  }

  default int rank() {
    return shape().length;
  }

  default int size() {
    return Shapes.size(shape());
  }

  static void requireOneType(Value a, Value b) {
    if (a.type() != b.type()) {
      throw new Refusal("it mixes " + a.type() + " and " + b.type());
    }
  }
}
