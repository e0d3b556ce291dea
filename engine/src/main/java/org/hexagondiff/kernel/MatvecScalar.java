package org.hexagondiff.kernel;

import java.util.Arrays;

/** {@link Matvec} in plain loops. */
final class MatvecScalar implements Matvec {
  @Override
  public void combine(
      double[] matrix, int[] rows, int count, int length, double[] factors, double[] out) {
    Arrays.fill(out, 0, length, 0);
    int k = 0;
    for (; k + 1 < count; k += 2) {
      int row = rows[k];
      int next = rows[k + 1];
      double factor = factors[k];
      double nextFactor = factors[k + 1];
      for (int j = 0; j < length; j++) {
        out[j] += factor * matrix[row + j] + nextFactor * matrix[next + j];
      }
    }
    if (k < count) {
      int row = rows[k];
      double factor = factors[k];
      for (int j = 0; j < length; j++) {
        out[j] += factor * matrix[row + j];
      }
    }
  }

  @Override
  public void dots(
      double[] matrix, int[] rows, int count, int length, double[] vector, double[] out) {
    for (int k = 0; k < count; k++) {
      int row = rows[k];
      double even = 0;
      double odd = 0;
      int j = 0;
      for (; j + 1 < length; j += 2) {
        even += matrix[row + j] * vector[j];
        odd += matrix[row + j + 1] * vector[j + 1];
      }
      if (j < length) {
        even += matrix[row + j] * vector[j];
      }
      out[k] = even + odd;
    }
  }
}
