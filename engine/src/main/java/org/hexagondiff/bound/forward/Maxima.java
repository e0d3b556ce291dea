package org.hexagondiff.bound.forward;

import java.util.Arrays;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.pair.Pair;
import org.jspecify.annotations.Nullable;

/**
 * A sum whose neurons are {@code a + relu(b - a)}, as in a round of a pool. Term by term, the
 * remainders of a and b would count three times, whereas a maximum is off by only the larger.
 */
final class Maxima {
  static final int NONE = -1;

  /** The tensor of a and b, and that of their differences. */
  final int source;

  final int differences;

  /** For each neuron its a and its b, or {@link #NONE} where it adds nothing to its left term. */
  final int[] firsts;

  final int[] seconds;

  private Maxima(int source, int differences, int size) {
    this.source = source;
    this.differences = differences;
    firsts = new int[size];
    seconds = new int[size];
    Arrays.fill(firsts, NONE);
  }

  /**
   * Null unless the layers say exactly this, and nothing else reads the differences.
   *
   * @param readers how many layers or ends read each tensor
   */
  static @Nullable Maxima of(Pair pair, Layer.Sum sum, int[] readers) {
    Layer.Sparse placing = exactRows(pair, sum.right());
    int rectified = placing == null ? sum.right() : placing.input();
    if (!(pair.layer(rectified) instanceof Layer.Nonlinear relu
        && relu.activation() instanceof Rectifier rectifier
        && rectifier.leak() == 0
        && readers[sum.right()] == 1
        && readers[rectified] == 1
        && readers[relu.input()] == 1)) {
      return null;
    }
    Layer.Sparse rows = exactRows(pair, relu.input());
    Layer.Sparse left = exactRows(pair, sum.left());
    if (rows == null || left == null) {
      return null;
    }
    Maxima maxima = new Maxima(rows.input(), relu.input(), sum.size());
    Layer.Sparse sources = exactRows(pair, rows.input());
    for (int j = 0; j < sum.size(); j++) {
      if (placing != null && length(placing, j) == 0) {
        continue;
      }
      int row = placing == null ? j : selected(placing, j);
      if (row == NONE || !maxima.read(j, rows, row)) {
        return null;
      }
      boolean isFirst =
          left.input() == rows.input()
              ? selected(left, j) == maxima.firsts[j]
              : sources != null && areEqual(left, j, sources, maxima.firsts[j]);
      if (!isFirst) {
        return null;
      }
    }
    return maxima;
  }

  private static Layer.@Nullable Sparse exactRows(Pair pair, int tensor) {
    boolean exact = pair.nodes().get(tensor).derivation().isEmpty();
    return exact && pair.layer(tensor) instanceof Layer.Sparse rows ? rows : null;
  }

  /** Takes a neuron's a and b from a row, and returns whether that is {@code b - a}. */
  private boolean read(int neuron, Layer.Sparse rows, int row) {
    int at = rows.starts()[row];
    if (length(rows, row) != 2 || rows.bias()[row] != 0) {
      return false;
    }
    firsts[neuron] = rows.columns()[at];
    seconds[neuron] = rows.columns()[at + 1];
    return rows.weights()[at] == -1 && rows.weights()[at + 1] == 1;
  }

  private static int length(Layer.Sparse rows, int row) {
    return rows.starts()[row + 1] - rows.starts()[row];
  }

  /** The neuron that a row copies, if it does. */
  private static int selected(Layer.Sparse rows, int row) {
    int at = rows.starts()[row];
    boolean copies = length(rows, row) == 1 && rows.weights()[at] == 1 && rows.bias()[row] == 0;
    return copies ? rows.columns()[at] : NONE;
  }

  private static boolean areEqual(Layer.Sparse a, int row, Layer.Sparse b, int other) {
    boolean equal =
        a.input() == b.input()
            && a.bias()[row] == b.bias()[other]
            && length(a, row) == length(b, other);
    for (int k = 0; equal && k < length(a, row); k++) {
      int ours = a.starts()[row] + k;
      int theirs = b.starts()[other] + k;
      equal = a.columns()[ours] == b.columns()[theirs] && a.weights()[ours] == b.weights()[theirs];
    }
    return equal;
  }
}
