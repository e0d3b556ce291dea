package org.hexagondiff.graph;

import java.util.Arrays;

/** One neuron at a time, as a bias and a list of weighted inputs. For one thread. */
public final class Terms {
  public int count;
  public int[] columns = {};
  public double[] weights = {};
  public double bias;

  final Patch patch = new Patch();

  /** A weight of zero adds nothing, unless it meets an infinity. */
  boolean keepsZeros;

  /** Lists a neuron's terms, and returns their number. */
  public int of(Layer.Affine layer, int neuron) {
    layer.list(neuron, this);
    return count;
  }

  public void begin(double newBias) {
    count = 0;
    bias = newBias;
  }

  /** Adds a term, unless it is zero. */
  public void add(int column, double weight) {
    if (weight == 0 && !keepsZeros) {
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
