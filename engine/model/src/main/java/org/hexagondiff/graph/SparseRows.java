package org.hexagondiff.graph;

import java.util.Arrays;

/** Writes a {@link Layer.Sparse} one row after another. */
public final class SparseRows {
  private final int[] starts;
  private final int[] columns;
  private final double[] weights;
  private final double[] bias;
  private int row;
  private int entries;

  /** Makes room for exactly {@code rows} rows and at most {@code capacity} terms in all. */
  public SparseRows(MemoryBudget budget, int rows, long capacity) {
    starts = budget.ints(rows + 1L);
    columns = budget.ints(capacity);
    weights = budget.doubles(capacity);
    bias = budget.doubles(rows);
  }

  /** The rows {@code scales[j] * in[j] + shifts[j]}; an array of one serves every neuron. */
  static SparseRows diagonal(MemoryBudget budget, int size, double[] scales, double... shifts) {
    SparseRows rows = new SparseRows(budget, size, size);
    for (int j = 0; j < size; j++) {
      rows.term(j, at(scales, j));
      rows.endRow(at(shifts, j));
    }
    return rows;
  }

  static double at(double[] values, int index) {
    return values[values.length == 1 ? 0 : index];
  }

  /** Adds a term to the current row; a negative column stands for the value zero. */
  public void term(int column, double weight) {
    if (column >= 0 && weight != 0) {
      entry(column, weight);
    }
  }

  /** Adds a term even if its weight is zero. */
  public void entry(int column, double weight) {
    columns[entries] = column;
    weights[entries++] = weight;
  }

  public void endRow(double constant) {
    if (Double.isNaN(constant)) {
      throw new Refusal("a weight is NaN");
    }
    bias[row++] = constant + 0.0;
    starts[row] = entries;
  }

  public Layer.Sparse over(int input) {
    return entries == columns.length
        ? new Layer.Sparse(input, starts, columns, weights, bias)
        : new Layer.Sparse(
            input, starts, Arrays.copyOf(columns, entries), Arrays.copyOf(weights, entries), bias);
  }
}
