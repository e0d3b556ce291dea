package org.hexagondiff.samples;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.eclipse.collections.impl.list.mutable.primitive.DoubleArrayList;

/** Compares the layouts of tensors. */
public final class Layouts {
  private Layouts() {}

  /** Returns the dimensions other than 1. */
  public static List<Integer> squeeze(List<Integer> shape) {
    List<Integer> squeezed = new ArrayList<>();
    for (int dimension : shape) {
      if (dimension != 1) {
        squeezed.add(dimension);
      }
    }
    return squeezed;
  }

  /** Returns whether neither shape is flat and they differ, as NCHW and NHWC do. */
  public static boolean conflict(List<Integer> first, List<Integer> second) {
    List<Integer> a = squeeze(first);
    List<Integer> b = squeeze(second);
    return a.size() > 1 && b.size() > 1 && !a.equals(b);
  }

  /** Returns the number of elements, or {@code Long.MAX_VALUE} if that is smaller. */
  static long size(List<Integer> shape) {
    double size = 1;
    for (int dimension : shape) {
      size *= dimension;
    }
    return (long) size;
  }

  /** Returns an only input's shape, or else that of all of them in a row. */
  static List<Integer> joinedShape(Map<String, List<Integer>> inputs) {
    int size = 0;
    for (List<Integer> shape : inputs.values()) {
      if (inputs.size() == 1) {
        return shape;
      }
      size += (int) size(shape);
    }
    return List.of(size);
  }

  /** Returns the parts one after another. */
  static double[] joined(List<double[]> parts) {
    DoubleArrayList values = new DoubleArrayList();
    for (double[] part : parts) {
      values.addAll(part);
    }
    return values.toArray();
  }
}
