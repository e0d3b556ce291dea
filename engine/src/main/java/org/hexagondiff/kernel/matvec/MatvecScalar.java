package org.hexagondiff.kernel.matvec;

import static org.hexagondiff.kernel.simd.MultiplyAdd.madd;

import java.util.Arrays;
import org.hexagondiff.kernel.simd.Width;

/** {@link Matvec} in plain loops. */
public final class MatvecScalar implements Matvec {
  @Override
  public void combine(
      double[] matrix, int[] rows, int count, int length, double[] factors, double[] out) {
    Arrays.fill(out, 0, length, 0);
    for (int k = 0; k < count; k++) {
      int row = rows[k];
      double factor = factors[k];
      for (int j = 0; j < length; j++) {
        out[j] = madd(factor, matrix[row + j], out[j]);
      }
    }
  }

  @Override
  public void dots(
      double[] matrix,
      int[] rows,
      int count,
      int length,
      double[] vector,
      double[] out,
      double[] partial) {
    int whole = length & -Width.PADDING;
    for (int k = 0; k < count; k++) {
      int row = rows[k];
      Arrays.fill(partial, 0);
      for (int j = 0; j < whole; j++) {
        int part = j % Width.PADDING;
        partial[part] = madd(matrix[row + j], vector[j], partial[part]);
      }
      out[k] = finish(matrix, row, length, vector, partial);
    }
  }

  /** Adds up a dot product's partial sums, and the terms that did not fill a round of them. */
  static double finish(double[] matrix, int row, int length, double[] vector, double[] partial) {
    double sum = (partial[0] + partial[1]) + (partial[2] + partial[3]);
    sum += (partial[4] + partial[5]) + (partial[6] + partial[7]);
    for (int j = length & -Width.PADDING; j < length; j++) {
      sum += matrix[row + j] * vector[j];
    }
    return sum;
  }
}
