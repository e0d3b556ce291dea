package org.hexagondiff.kernel;

import static org.hexagondiff.kernel.Simd.LANES;
import static org.hexagondiff.kernel.Simd.SPECIES;
import static org.hexagondiff.kernel.Simd.madd;

import jdk.incubator.vector.DoubleVector;

/** {@link Matvec} on the Vector API. It holds scratch space, so each thread needs its own. */
final class MatvecVector implements Matvec {
  private final MatvecScalar scalar = new MatvecScalar();
  private final double[] lanes = new double[LANES];

  @Override
  public void combine(
      double[] matrix, int[] rows, int count, int length, double[] factors, double[] out) {
    if (length < LANES) {
      scalar.combine(matrix, rows, count, length, factors, out);
      return;
    }
    // The last vector overlaps the one before it, in place of a mask or a scalar tail.
    int last = length - LANES;
    int at = 0;
    for (; at + 2 * LANES < length; at += 4 * LANES) {
      combineFour(matrix, rows, count, factors, out, at, last);
    }
    for (; at < length; at += LANES) {
      combineOne(matrix, rows, count, factors, out, Math.min(at, last));
    }
  }

  private static void combineFour(
      double[] matrix, int[] rows, int count, double[] factors, double[] out, int at, int last) {
    int at1 = at + LANES;
    int at2 = Math.min(at + 2 * LANES, last);
    int at3 = Math.min(at + 3 * LANES, last);
    DoubleVector sum0 = DoubleVector.zero(SPECIES);
    DoubleVector sum1 = sum0;
    DoubleVector sum2 = sum0;
    DoubleVector sum3 = sum0;
    for (int k = 0; k < count; k++) {
      int row = rows[k];
      DoubleVector factor = DoubleVector.broadcast(SPECIES, factors[k]);
      sum0 = madd(factor, DoubleVector.fromArray(SPECIES, matrix, row + at), sum0);
      sum1 = madd(factor, DoubleVector.fromArray(SPECIES, matrix, row + at1), sum1);
      sum2 = madd(factor, DoubleVector.fromArray(SPECIES, matrix, row + at2), sum2);
      sum3 = madd(factor, DoubleVector.fromArray(SPECIES, matrix, row + at3), sum3);
    }
    sum0.intoArray(out, at);
    sum1.intoArray(out, at1);
    sum2.intoArray(out, at2);
    sum3.intoArray(out, at3);
  }

  private static void combineOne(
      double[] matrix, int[] rows, int count, double[] factors, double[] out, int at) {
    DoubleVector sum = DoubleVector.zero(SPECIES);
    for (int k = 0; k < count; k++) {
      DoubleVector factor = DoubleVector.broadcast(SPECIES, factors[k]);
      sum = madd(factor, DoubleVector.fromArray(SPECIES, matrix, rows[k] + at), sum);
    }
    sum.intoArray(out, at);
  }

  @Override
  public void dots(
      double[] matrix, int[] rows, int count, int length, double[] vector, double[] out) {
    if (length < 2 * LANES) {
      scalar.dots(matrix, rows, count, length, vector, out);
      return;
    }
    for (int k = 0; k < count; k++) {
      out[k] = dot(matrix, rows[k], length, vector);
    }
  }

  private double dot(double[] matrix, int row, int length, double[] vector) {
    DoubleVector sums = DoubleVector.zero(SPECIES);
    int j = 0;
    for (; j <= length - LANES; j += LANES) {
      DoubleVector weights = DoubleVector.fromArray(SPECIES, matrix, row + j);
      sums = madd(weights, DoubleVector.fromArray(SPECIES, vector, j), sums);
    }
    // reduceLanes adds in an order that may change during a run.
    sums.intoArray(lanes, 0);
    double sum = 0;
    for (; j < length; j++) {
      sum += matrix[row + j] * vector[j];
    }
    for (int lane = 0; lane < LANES; lane++) {
      sum += lanes[lane];
    }
    return sum;
  }
}
