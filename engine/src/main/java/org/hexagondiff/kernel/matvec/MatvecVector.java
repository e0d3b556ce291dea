package org.hexagondiff.kernel.matvec;

import static org.hexagondiff.kernel.simd.MultiplyAdd.FMA;
import static org.hexagondiff.kernel.simd.Simd.LANES;
import static org.hexagondiff.kernel.simd.Simd.SPECIES;

import jdk.incubator.vector.DoubleVector;
import org.hexagondiff.kernel.simd.Width;

/** {@link Matvec} on the Vector API. */
public final class MatvecVector implements Matvec {
  private final MatvecScalar scalar = new MatvecScalar();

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
      DoubleVector w0 = DoubleVector.fromArray(SPECIES, matrix, row + at);
      sum0 = FMA ? factor.fma(w0, sum0) : factor.mul(w0).add(sum0);
      DoubleVector w1 = DoubleVector.fromArray(SPECIES, matrix, row + at1);
      sum1 = FMA ? factor.fma(w1, sum1) : factor.mul(w1).add(sum1);
      DoubleVector w2 = DoubleVector.fromArray(SPECIES, matrix, row + at2);
      sum2 = FMA ? factor.fma(w2, sum2) : factor.mul(w2).add(sum2);
      DoubleVector w3 = DoubleVector.fromArray(SPECIES, matrix, row + at3);
      sum3 = FMA ? factor.fma(w3, sum3) : factor.mul(w3).add(sum3);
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
      DoubleVector w = DoubleVector.fromArray(SPECIES, matrix, rows[k] + at);
      sum = FMA ? factor.fma(w, sum) : factor.mul(w).add(sum);
    }
    sum.intoArray(out, at);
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
      for (int part = 0; part < Width.PADDING; part += LANES) {
        DoubleVector sums = DoubleVector.zero(SPECIES);
        for (int j = part; j < whole; j += Width.PADDING) {
          DoubleVector w = DoubleVector.fromArray(SPECIES, matrix, row + j);
          DoubleVector v = DoubleVector.fromArray(SPECIES, vector, j);
          sums = FMA ? w.fma(v, sums) : w.mul(v).add(sums);
        }
        // reduceLanes adds in an order that may change during a run.
        sums.intoArray(partial, part);
      }
      out[k] = MatvecScalar.finish(matrix, row, length, vector, partial);
    }
  }
}
