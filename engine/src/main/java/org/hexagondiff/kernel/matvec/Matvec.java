package org.hexagondiff.kernel.matvec;

import org.hexagondiff.kernel.simd.Width;

/**
 * Products of one vector with chosen rows of a matrix. Row {@code k} is the {@code length} elements
 * of {@code matrix} from {@code rows[k]} on, and needs no padding. Results are repeatable bit for
 * bit.
 */
public interface Matvec {
  /** Sets {@code out[j]} to the sum of {@code factors[k] * row k [j]} over {@code k < count}. */
  void combine(double[] matrix, int[] rows, int count, int length, double[] factors, double[] out);

  /**
   * Sets {@code out[k]} to the dot product of row {@code k} and {@code vector}. It is summed in the
   * {@link Width#PADDING} elements of {@code partial}, at every vector width.
   */
  void dots(
      double[] matrix,
      int[] rows,
      int count,
      int length,
      double[] vector,
      double[] out,
      double[] partial);
}
