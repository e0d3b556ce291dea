package org.hexagondiff.kernel.matvec;

/**
 * The matrix product behind a convolution: each of some filters is applied at a run of positions.
 * Term {@code k} of every filter reads {@code staged[offsets[from + k] + position]}. Terms are
 * added in order, so results are repeatable bit for bit.
 *
 * <p>The weights lie in a panel, in tiles of {@link #ROWS} filters: that of filter {@code r} on
 * term {@code k} is at {@code r / ROWS * tile(terms) + k * ROWS + r % ROWS}. The sums of filter
 * {@code r} start at {@code at + r * padded(positions)}. A call may run on to the end of a tile of
 * filters, and to the {@link #padded} number of positions, so the arrays need that room.
 */
public interface Filters {
  int ROWS = 4;

  /** The most positions in a tile: three of the widest vectors of floats. */
  int POSITIONS = 48;

  static int padded(int positions) {
    return (positions + POSITIONS - 1) / POSITIONS * POSITIONS;
  }

  /**
   * The length of a tile of weights, with a gap that keeps tiles out of each other's cache sets.
   */
  static int tile(int terms) {
    return terms * ROWS + 8;
  }

  /** Adds the terms to the sums, by fused multiply-adds where the processor has them. */
  void apply(
      double[] panel,
      int rows,
      int terms,
      double[] staged,
      int[] offsets,
      int from,
      double[] sums,
      int at,
      int positions);

  /** The same in float32, rounding each product and each sum. */
  void apply(
      float[] panel,
      int rows,
      int terms,
      float[] staged,
      int[] offsets,
      int from,
      float[] sums,
      int at,
      int positions);
}
