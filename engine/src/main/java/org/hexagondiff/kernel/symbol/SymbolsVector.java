package org.hexagondiff.kernel.symbol;

import static org.hexagondiff.kernel.simd.MultiplyAdd.FMA;
import static org.hexagondiff.kernel.simd.Simd.LANES;
import static org.hexagondiff.kernel.simd.Simd.SPECIES;

import jdk.incubator.vector.DoubleVector;

/** {@link Symbols} on the Vector API, with a register tile of four strips by two vectors. */
public final class SymbolsVector implements Symbols {
  @Override
  public void multiply(
      double[] weights,
      int[] outer,
      int outers,
      int[] inner,
      int[] sources,
      int inners,
      double[] from,
      double[] to,
      int target) {
    for (int n = 0; n < outers; n += 4) {
      for (int lane = 0; lane < BATCH; lane += 2 * LANES) {
        tile(weights, outer, n, outers - 1, inner, sources, inners, from, to, target, lane);
      }
    }
  }

  /** Past the last strip, it computes that one again. */
  private static void tile(
      double[] weights,
      int[] outer,
      int n,
      int last,
      int[] inner,
      int[] sources,
      int inners,
      double[] from,
      double[] to,
      int target,
      int lane) {
    int first = outer[n];
    int second = outer[Math.min(n + 1, last)];
    int third = outer[Math.min(n + 2, last)];
    int fourth = outer[Math.min(n + 3, last)];
    DoubleVector a0 = DoubleVector.zero(SPECIES);
    DoubleVector a1 = a0;
    DoubleVector b0 = a0;
    DoubleVector b1 = a0;
    DoubleVector c0 = a0;
    DoubleVector c1 = a0;
    DoubleVector d0 = a0;
    DoubleVector d1 = a0;
    for (int k = 0; k < inners; k++) {
      int at = sources[k] + lane;
      int column = inner[k];
      DoubleVector s0 = DoubleVector.fromArray(SPECIES, from, at);
      DoubleVector s1 = DoubleVector.fromArray(SPECIES, from, at + LANES);
      DoubleVector w = DoubleVector.broadcast(SPECIES, weights[first + column]);
      a0 = FMA ? s0.fma(w, a0) : s0.mul(w).add(a0);
      a1 = FMA ? s1.fma(w, a1) : s1.mul(w).add(a1);
      w = DoubleVector.broadcast(SPECIES, weights[second + column]);
      b0 = FMA ? s0.fma(w, b0) : s0.mul(w).add(b0);
      b1 = FMA ? s1.fma(w, b1) : s1.mul(w).add(b1);
      w = DoubleVector.broadcast(SPECIES, weights[third + column]);
      c0 = FMA ? s0.fma(w, c0) : s0.mul(w).add(c0);
      c1 = FMA ? s1.fma(w, c1) : s1.mul(w).add(c1);
      w = DoubleVector.broadcast(SPECIES, weights[fourth + column]);
      d0 = FMA ? s0.fma(w, d0) : s0.mul(w).add(d0);
      d1 = FMA ? s1.fma(w, d1) : s1.mul(w).add(d1);
    }
    int at = target + n * BATCH + lane;
    a0.intoArray(to, at);
    a1.intoArray(to, at + LANES);
    at = target + Math.min(n + 1, last) * BATCH + lane;
    b0.intoArray(to, at);
    b1.intoArray(to, at + LANES);
    at = target + Math.min(n + 2, last) * BATCH + lane;
    c0.intoArray(to, at);
    c1.intoArray(to, at + LANES);
    at = target + Math.min(n + 3, last) * BATCH + lane;
    d0.intoArray(to, at);
    d1.intoArray(to, at + LANES);
  }

  @Override
  public void scatter(
      double[] weights,
      int[] reads,
      int[] writes,
      int first,
      int end,
      double[] from,
      int source,
      double[] to,
      int target) {
    for (int k = first; k < end; k++) {
      DoubleVector w = DoubleVector.broadcast(SPECIES, weights[k]);
      int read = source + reads[k];
      int write = target + writes[k];
      for (int lane = 0; lane < BATCH; lane += LANES) {
        DoubleVector strip = DoubleVector.fromArray(SPECIES, from, read + lane);
        DoubleVector sum = DoubleVector.fromArray(SPECIES, to, write + lane);
        sum = FMA ? strip.fma(w, sum) : strip.mul(w).add(sum);
        sum.intoArray(to, write + lane);
      }
    }
  }

  @Override
  public void addSizes(double[] from, int source, int length, double[] sums) {
    for (int i = 0; i < length; i += LANES) {
      DoubleVector sizes = DoubleVector.fromArray(SPECIES, from, source + i).abs();
      DoubleVector.fromArray(SPECIES, sums, i).add(sizes).intoArray(sums, i);
    }
  }
}
