package org.hexagondiff.eval;

import java.util.Arrays;

/** One neuron at a time, as a bias and a list of weighted inputs. */
final class Terms {
  int count;
  int[] columns = {};
  double[] weights = {};
  double bias;

  void begin(double newBias) {
    count = 0;
    bias = newBias;
  }

  /** Adds a term, unless it is zero. */
  void add(int column, double weight) {
    if (weight == 0) {
      return;
    }
    if (count == columns.length) {
      columns = Arrays.copyOf(columns, 2 * count + 16);
      weights = Arrays.copyOf(weights, columns.length);
    }
    columns[count] = column;
    weights[count++] = weight;
  }
}
