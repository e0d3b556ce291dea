package org.hexagondiff.bound.forward;

import static org.hexagondiff.kernel.symbol.Symbols.BATCH;

import org.eclipse.collections.api.list.primitive.MutableIntList;
import org.eclipse.collections.impl.list.mutable.primitive.IntArrayList;
import org.hexagondiff.bound.rows.Range;
import org.hexagondiff.kernel.simd.Slack;

/**
 * One tensor as affine forms. Every input of the region gives each symbol a value in [-1, 1], at
 * which each neuron is within its remainder of its centre plus its multiples of the symbols.
 *
 * <p>A cell has one <em>tile</em> for each batch of symbols that has reached it, with a strip for
 * each of its neurons that varies.
 */
final class AffineForms {
  static final int NO_STRIP = -1;

  private static final double[] NONE = {};

  final double[] centre;
  final double[] remainder;

  /** At least the sum of the sizes of a neuron's coefficients. */
  final double[] radius;

  /** Where a neuron's strip is within each tile of its cell. */
  final int[] strip;

  /** Each tile's batch, cell by cell. */
  final MutableIntList batches = new IntArrayList();

  /** For each cell: its first tile, the length of one, and where they start in {@link #data}. */
  final int[] firstTile;

  final int[] tileLength;
  final int[] start;
  Cells cells;
  double[] data = NONE;

  AffineForms(int size, int cellCount, Cells cells) {
    this.cells = cells;
    centre = new double[size];
    remainder = new double[size];
    radius = new double[size];
    strip = new int[size];
    firstTile = new int[cellCount + 1];
    tileLength = new int[cellCount];
    start = new int[cellCount];
  }

  /** At least the size of a neuron and of every partial sum of its form, but for two roundings. */
  double size(int neuron) {
    return Math.abs(centre[neuron]) + radius[neuron] + remainder[neuron];
  }

  boolean isZero(int neuron) {
    return size(neuron) == 0;
  }

  /** Makes {@link #data} at least this long, with any contents, and spare room up to a limit. */
  void makeRoom(int length, long limit) {
    if (data.length < length) {
      // The collector may need the old array's memory for the new one.
      data = NONE;
      data = new double[(int) Math.max(length, Math.min(limit, length + length / 4))];
    }
  }

  /** Where one of a cell's tiles starts. */
  int at(int cell, int tile) {
    return start[cell] + (tile - firstTile[cell]) * tileLength[cell];
  }

  /** Whether a neuron has coefficients. */
  boolean varies(int neuron) {
    int cell = cells.of[neuron];
    return strip[neuron] != NO_STRIP && firstTile[cell] < firstTile[cell + 1];
  }

  void set(int neuron, double value, double error) {
    centre[neuron] = value;
    remainder[neuron] = error;
    radius[neuron] = 0;
    strip[neuron] = NO_STRIP;
  }

  /** Makes a neuron its range, with no symbol. */
  void setInterval(int neuron, Range range) {
    double half = range.radius(neuron);
    set(neuron, range.centre(neuron), half + Slack.SHORT * half);
  }

  /** The sum of the sizes of one strip's numbers. */
  double norm(int at) {
    double sum = 0;
    for (int lane = 0; lane < BATCH; lane++) {
      sum += Math.abs(data[at + lane]);
    }
    return sum;
  }
}
