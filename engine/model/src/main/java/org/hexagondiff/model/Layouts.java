package org.hexagondiff.model;

import java.util.ArrayList;
import java.util.List;

/** Compares the layouts of tensors. */
public final class Layouts {
  private Layouts() {}

  /** Returns the dimensions other than 1. */
  public static List<Integer> squeeze(List<Integer> shape) {
    List<Integer> squeezed = new ArrayList<>(shape);
    squeezed.removeAll(List.of(1));
    return squeezed;
  }

  /** Returns whether neither shape is flat and they differ, as NCHW and NHWC do. */
  public static boolean conflict(List<Integer> first, List<Integer> second) {
    List<Integer> a = squeeze(first);
    List<Integer> b = squeeze(second);
    return a.size() > 1 && b.size() > 1 && !a.equals(b);
  }

  /** Returns the number of elements, or {@code Long.MAX_VALUE} if that is smaller. */
  public static long size(List<Integer> shape) {
    double size = 1;
    for (int dimension : shape) {
      size *= dimension;
    }
    return (long) size;
  }
}
