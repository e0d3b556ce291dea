package org.hexagondiff.query;

import java.util.List;

/**
 * How a flat tensor of scores falls into rows, each with a class of its own: the samples of a
 * batch, the steps of a sequence or the pixels of a map. Rows are in the order of the other axes.
 *
 * @param stride how far apart the scores of one row lie
 */
public record ScoreRows(int count, int stride) {
  public static final ScoreRows ONE = new ScoreRows(1, 1);

  /** For a tensor whose classes run along this axis. */
  public static ScoreRows along(List<Integer> shape, int axis) {
    int count = 1;
    int stride = 1;
    for (int other = 0; other < shape.size(); other++) {
      count *= other == axis ? 1 : shape.get(other);
      stride *= other > axis ? shape.get(other) : 1;
    }
    return new ScoreRows(count, stride);
  }

  /** Where a row's score for class {@code k} lies. */
  public int index(int row, int k, int classes) {
    return (row / stride * classes + k) * stride + row % stride;
  }

  /** Fills an array that has room for just one row, and returns it. */
  public double[] copy(double[] scores, int row, double[] into) {
    int start = index(row, 0, into.length);
    for (int k = 0; k < into.length; k++) {
      into[k] = scores[start + k * stride];
    }
    return into;
  }
}
