package org.hexagondiff.app.standard;

import org.hexagondiff.Specification.Tensor;

/** A declared tensor with its values in row-major order. */
record Variable(Tensor tensor, double[] values) {
  boolean isFloat32() {
    return tensor.type().equalsIgnoreCase("float32");
  }

  /** Returns one value in the declared type. */
  double value(int index) {
    return isFloat32() ? (float) values[index] : values[index];
  }
}
