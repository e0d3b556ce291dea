package org.hexagondiff.tensor;

import java.util.Arrays;
import org.hexagondiff.graph.Refusal;

/** Arithmetic on shapes. */
public final class Shapes {
  private static final int MAX_RANK = 16;
  public static final int MAX_ELEMENTS = 1 << 27;

  private Shapes() {}

  /** Counts the elements, and refuses a shape past the limits even if it is empty. */
  public static int size(int[] shape) {
    requireRank(shape.length);
    long product = 1;
    boolean empty = false;
    for (int dimension : shape) {
      empty |= dimension(dimension) == 0;
      product = dimension(product * Math.max(dimension, 1));
    }
    return empty ? 0 : (int) product;
  }

  /** The number of elements in the axes from {@code from} up to {@code to}. */
  public static int size(int[] shape, int from, int to) {
    return size(Arrays.copyOfRange(shape, from, to));
  }

  public static int dimension(long length) {
    if (length < 0) {
      throw new Refusal("a tensor has the negative dimension " + length);
    }
    if (length > MAX_ELEMENTS) {
      throw new Refusal("a tensor has more than " + MAX_ELEMENTS + " elements, the limit");
    }
    return (int) length;
  }

  public static void requireRank(int rank) {
    if (rank > MAX_RANK) {
      throw new Refusal("a tensor has " + rank + " dimensions; the limit is " + MAX_RANK);
    }
  }

  /** Resolves an axis that may count from the end. */
  public static int axis(int axis, int rank) {
    if (axis < -rank || axis >= rank) {
      throw new Refusal("axis " + axis + " does not exist in " + rank + " dimensions");
    }
    return axis < 0 ? axis + rank : axis;
  }

  /** Marks the listed axes, none of which may repeat. */
  public static boolean[] marked(int[] axes, int rank) {
    boolean[] marked = new boolean[rank];
    for (int axis : axes) {
      if (marked[axis(axis, rank)]) {
        throw new Refusal("axis " + axis + " is listed twice");
      }
      marked[axis(axis, rank)] = true;
    }
    return marked;
  }

  public static int[] without(int[] shape, boolean[] dropped) {
    int[] kept = new int[shape.length];
    int rank = 0;
    for (int a = 0; a < shape.length; a++) {
      if (!dropped[a]) {
        kept[rank++] = shape[a];
      }
    }
    return Arrays.copyOf(kept, rank);
  }

  public static int[] with(int[] shape, int axis, int length) {
    int[] changed = shape.clone();
    changed[axis] = length;
    return changed;
  }

  public static int[] filled(int length, int value) {
    int[] filled = new int[length];
    Arrays.fill(filled, value);
    return filled;
  }

  public static int[] range(int length) {
    int[] range = new int[length];
    for (int i = 0; i < length; i++) {
      range[i] = i;
    }
    return range;
  }

  /** The shape with leading ones up to a rank. */
  public static int[] raised(int[] shape, int rank) {
    int[] raised = filled(rank, 1);
    System.arraycopy(shape, 0, raised, rank - shape.length, shape.length);
    return raised;
  }

  public static int[] broadcast(int[] first, int[] second) {
    int rank = Math.max(first.length, second.length);
    int[] shape = raised(first, rank);
    int[] other = raised(second, rank);
    for (int a = 0; a < rank; a++) {
      if (shape[a] == 1) {
        shape[a] = other[a];
      } else if (other[a] != 1 && other[a] != shape[a]) {
        throw mismatch(first, second);
      }
    }
    return shape;
  }

  public static void requireBroadcast(int[] from, int[] to) {
    if (!Arrays.equals(broadcast(from, to), to)) {
      throw mismatch(from, to);
    }
  }

  public static Refusal mismatch(int[] first, int[] second) {
    return new Refusal(
        "the shapes " + Arrays.toString(first) + " and " + Arrays.toString(second) + " do not fit");
  }

  /** The shape whose axis {@code a} is this one's {@code order[a]}. */
  public static int[] permuted(int[] shape, int[] order) {
    int[] permuted = new int[order.length];
    Arrays.setAll(permuted, a -> shape[order[a]]);
    return permuted;
  }

  /** The order of axes that undoes this one. */
  public static int[] inverse(int[] order) {
    int[] inverse = new int[order.length];
    for (int a = 0; a < order.length; a++) {
      inverse[order[a]] = a;
    }
    return inverse;
  }

  /** The axes from {@code from} up to {@code to}. */
  public static int[] range(int from, int to) {
    return Arrays.copyOfRange(range(to), from, to);
  }

  /** Resolves an index that may count from the end. */
  public static int index(int index, int length) {
    if (index < -length || index >= length) {
      throw new Refusal("index " + index + " is outside an axis of length " + length);
    }
    return index < 0 ? index + length : index;
  }

  /** A shape of ones but for one axis, which broadcasts along all the others. */
  public static int[] column(int rank, int axis, int length) {
    int[] column = filled(rank, 1);
    column[axis] = length;
    return column;
  }

  /** The shape with other axes in place of those from {@code from} up to {@code to}. */
  public static int[] spliced(int[] shape, int from, int[] others, int to) {
    int[] spliced = Arrays.copyOf(shape, shape.length - (to - from) + others.length);
    System.arraycopy(others, 0, spliced, from, others.length);
    System.arraycopy(shape, to, spliced, from + others.length, shape.length - to);
    return spliced;
  }

  /**
   * The length of the tuples in the last axis of indices, which share their batch axes with data.
   */
  public static int tupleLength(int[] data, int[] indices, int batch) {
    int length = indices[axis(-1, indices.length)];
    if (batch < 0
        || batch >= indices.length
        || length < 1
        || batch + length > data.length
        || !Arrays.equals(indices, 0, batch, data, 0, batch)) {
      throw mismatch(data, indices);
    }
    return length;
  }
}
