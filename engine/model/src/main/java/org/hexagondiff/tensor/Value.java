package org.hexagondiff.tensor;

/** An ONNX tensor, in row-major order. Nobody writes to its arrays. */
public sealed interface Value permits Constant, Computed {
  ElementType type();

  int[] shape();

  /** The same elements in another shape of the same size. */
  Value reshaped(int... shape);

  default int rank() {
    return shape().length;
  }

  default int size() {
    return Shapes.size(shape());
  }
}
