package org.hexagondiff.bench;

import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;

/** The sizes of a matrix product, the same for the engine and its yardstick. */
@State(Scope.Benchmark)
public class Shape {
  /** Rows, neurons before the step, and neurons after it. */
  @Param({"48x48x48", "200x100x784", "512x512x512"})
  public String shape;

  int rows() {
    return size(0);
  }

  int inners() {
    return size(1);
  }

  int outers() {
    return size(2);
  }

  private int size(int axis) {
    return Integer.parseInt(shape.split("x", -1)[axis]);
  }
}
