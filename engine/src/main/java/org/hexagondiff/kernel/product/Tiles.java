package org.hexagondiff.kernel.product;

import static org.hexagondiff.kernel.simd.MultiplyAdd.FMA;
import static org.hexagondiff.kernel.simd.Simd.LANES;
import static org.hexagondiff.kernel.simd.Simd.SPECIES;

import jdk.incubator.vector.DoubleVector;

/**
 * The register tiles of {@link Products#multiply}: four strips by one to four vectors of rows. They
 * are written out without helpers, because a vector that crosses a call that C2 declines to inline
 * becomes a heap object. A method holds one tile, since a loop around it leaves C2 short of
 * registers.
 */
public final class Tiles {

  private Tiles() {}

  /** One strip, as a depthwise convolution asks for. A tile would compute it four times. */
  static void single(
      double[] weights,
      int outer,
      int[] inner,
      int[] sources,
      int inners,
      double[] strips,
      int target,
      int lanes) {
    for (int lane = 0; lane < lanes; lane += LANES) {
      DoubleVector sum = DoubleVector.zero(SPECIES);
      for (int k = 0; k < inners; k++) {
        DoubleVector strip = DoubleVector.fromArray(SPECIES, strips, sources[k] + lane);
        DoubleVector weight = DoubleVector.broadcast(SPECIES, weights[outer + inner[k]]);
        sum = FMA ? strip.fma(weight, sum) : strip.mul(weight).add(sum);
      }
      sum.intoArray(strips, target + lane);
    }
  }

  static void tile1(
      double[] weights,
      int[] outer,
      int outers,
      int[] inner,
      int[] sources,
      int inners,
      double[] strips,
      int target,
      int lanes,
      int lane,
      int n) {
    int first = outer[n];
    int second = outer[Math.min(n + 1, outers - 1)];
    int third = outer[Math.min(n + 2, outers - 1)];
    int fourth = outer[Math.min(n + 3, outers - 1)];
    DoubleVector a0 = DoubleVector.zero(SPECIES);
    DoubleVector b0 = a0;
    DoubleVector c0 = a0;
    DoubleVector d0 = a0;
    for (int k = 0; k < inners; k++) {
      int from = sources[k] + lane;
      int column = inner[k];
      DoubleVector s0 = DoubleVector.fromArray(SPECIES, strips, from);
      DoubleVector w = DoubleVector.broadcast(SPECIES, weights[first + column]);
      a0 = FMA ? s0.fma(w, a0) : s0.mul(w).add(a0);
      w = DoubleVector.broadcast(SPECIES, weights[second + column]);
      b0 = FMA ? s0.fma(w, b0) : s0.mul(w).add(b0);
      w = DoubleVector.broadcast(SPECIES, weights[third + column]);
      c0 = FMA ? s0.fma(w, c0) : s0.mul(w).add(c0);
      w = DoubleVector.broadcast(SPECIES, weights[fourth + column]);
      d0 = FMA ? s0.fma(w, d0) : s0.mul(w).add(d0);
    }
    int to = target + n * lanes + lane;
    a0.intoArray(strips, to);
    to += lanes;
    b0.intoArray(strips, to);
    to += lanes;
    c0.intoArray(strips, to);
    to += lanes;
    d0.intoArray(strips, to);
  }

  /** It writes no spare strips, and may write to another array, so symbols use it too. */
  public static void tile2(
      double[] weights,
      int[] outer,
      int outers,
      int[] inner,
      int[] sources,
      int inners,
      double[] strips,
      double[] sums,
      int target,
      int lanes,
      int lane,
      int n) {
    int first = outer[n];
    int second = outer[Math.min(n + 1, outers - 1)];
    int third = outer[Math.min(n + 2, outers - 1)];
    int fourth = outer[Math.min(n + 3, outers - 1)];
    DoubleVector a0 = DoubleVector.zero(SPECIES);
    DoubleVector a1 = a0;
    DoubleVector b0 = a0;
    DoubleVector b1 = a0;
    DoubleVector c0 = a0;
    DoubleVector c1 = a0;
    DoubleVector d0 = a0;
    DoubleVector d1 = a0;
    for (int k = 0; k < inners; k++) {
      int from = sources[k] + lane;
      int column = inner[k];
      DoubleVector s0 = DoubleVector.fromArray(SPECIES, strips, from);
      DoubleVector s1 = DoubleVector.fromArray(SPECIES, strips, from + LANES);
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
    int to = target + n * lanes + lane;
    a0.intoArray(sums, to);
    a1.intoArray(sums, to + LANES);
    to = target + Math.min(n + 1, outers - 1) * lanes + lane;
    b0.intoArray(sums, to);
    b1.intoArray(sums, to + LANES);
    to = target + Math.min(n + 2, outers - 1) * lanes + lane;
    c0.intoArray(sums, to);
    c1.intoArray(sums, to + LANES);
    to = target + Math.min(n + 3, outers - 1) * lanes + lane;
    d0.intoArray(sums, to);
    d1.intoArray(sums, to + LANES);
  }

  static void tile3(
      double[] weights,
      int[] outer,
      int outers,
      int[] inner,
      int[] sources,
      int inners,
      double[] strips,
      int target,
      int lanes,
      int lane,
      int n) {
    int first = outer[n];
    int second = outer[Math.min(n + 1, outers - 1)];
    int third = outer[Math.min(n + 2, outers - 1)];
    int fourth = outer[Math.min(n + 3, outers - 1)];
    DoubleVector a0 = DoubleVector.zero(SPECIES);
    DoubleVector a1 = a0;
    DoubleVector a2 = a0;
    DoubleVector b0 = a0;
    DoubleVector b1 = a0;
    DoubleVector b2 = a0;
    DoubleVector c0 = a0;
    DoubleVector c1 = a0;
    DoubleVector c2 = a0;
    DoubleVector d0 = a0;
    DoubleVector d1 = a0;
    DoubleVector d2 = a0;
    for (int k = 0; k < inners; k++) {
      int from = sources[k] + lane;
      int column = inner[k];
      DoubleVector s0 = DoubleVector.fromArray(SPECIES, strips, from);
      DoubleVector s1 = DoubleVector.fromArray(SPECIES, strips, from + LANES);
      DoubleVector s2 = DoubleVector.fromArray(SPECIES, strips, from + 2 * LANES);
      DoubleVector w = DoubleVector.broadcast(SPECIES, weights[first + column]);
      a0 = FMA ? s0.fma(w, a0) : s0.mul(w).add(a0);
      a1 = FMA ? s1.fma(w, a1) : s1.mul(w).add(a1);
      a2 = FMA ? s2.fma(w, a2) : s2.mul(w).add(a2);
      w = DoubleVector.broadcast(SPECIES, weights[second + column]);
      b0 = FMA ? s0.fma(w, b0) : s0.mul(w).add(b0);
      b1 = FMA ? s1.fma(w, b1) : s1.mul(w).add(b1);
      b2 = FMA ? s2.fma(w, b2) : s2.mul(w).add(b2);
      w = DoubleVector.broadcast(SPECIES, weights[third + column]);
      c0 = FMA ? s0.fma(w, c0) : s0.mul(w).add(c0);
      c1 = FMA ? s1.fma(w, c1) : s1.mul(w).add(c1);
      c2 = FMA ? s2.fma(w, c2) : s2.mul(w).add(c2);
      w = DoubleVector.broadcast(SPECIES, weights[fourth + column]);
      d0 = FMA ? s0.fma(w, d0) : s0.mul(w).add(d0);
      d1 = FMA ? s1.fma(w, d1) : s1.mul(w).add(d1);
      d2 = FMA ? s2.fma(w, d2) : s2.mul(w).add(d2);
    }
    int to = target + n * lanes + lane;
    a0.intoArray(strips, to);
    a1.intoArray(strips, to + LANES);
    a2.intoArray(strips, to + 2 * LANES);
    to += lanes;
    b0.intoArray(strips, to);
    b1.intoArray(strips, to + LANES);
    b2.intoArray(strips, to + 2 * LANES);
    to += lanes;
    c0.intoArray(strips, to);
    c1.intoArray(strips, to + LANES);
    c2.intoArray(strips, to + 2 * LANES);
    to += lanes;
    d0.intoArray(strips, to);
    d1.intoArray(strips, to + LANES);
    d2.intoArray(strips, to + 2 * LANES);
  }

  static void tile4(
      double[] weights,
      int[] outer,
      int outers,
      int[] inner,
      int[] sources,
      int inners,
      double[] strips,
      int target,
      int lanes,
      int lane,
      int n) {
    int first = outer[n];
    int second = outer[Math.min(n + 1, outers - 1)];
    int third = outer[Math.min(n + 2, outers - 1)];
    int fourth = outer[Math.min(n + 3, outers - 1)];
    DoubleVector a0 = DoubleVector.zero(SPECIES);
    DoubleVector a1 = a0;
    DoubleVector a2 = a0;
    DoubleVector a3 = a0;
    DoubleVector b0 = a0;
    DoubleVector b1 = a0;
    DoubleVector b2 = a0;
    DoubleVector b3 = a0;
    DoubleVector c0 = a0;
    DoubleVector c1 = a0;
    DoubleVector c2 = a0;
    DoubleVector c3 = a0;
    DoubleVector d0 = a0;
    DoubleVector d1 = a0;
    DoubleVector d2 = a0;
    DoubleVector d3 = a0;
    for (int k = 0; k < inners; k++) {
      int from = sources[k] + lane;
      int column = inner[k];
      DoubleVector s0 = DoubleVector.fromArray(SPECIES, strips, from);
      DoubleVector s1 = DoubleVector.fromArray(SPECIES, strips, from + LANES);
      DoubleVector s2 = DoubleVector.fromArray(SPECIES, strips, from + 2 * LANES);
      DoubleVector s3 = DoubleVector.fromArray(SPECIES, strips, from + 3 * LANES);
      DoubleVector w = DoubleVector.broadcast(SPECIES, weights[first + column]);
      a0 = FMA ? s0.fma(w, a0) : s0.mul(w).add(a0);
      a1 = FMA ? s1.fma(w, a1) : s1.mul(w).add(a1);
      a2 = FMA ? s2.fma(w, a2) : s2.mul(w).add(a2);
      a3 = FMA ? s3.fma(w, a3) : s3.mul(w).add(a3);
      w = DoubleVector.broadcast(SPECIES, weights[second + column]);
      b0 = FMA ? s0.fma(w, b0) : s0.mul(w).add(b0);
      b1 = FMA ? s1.fma(w, b1) : s1.mul(w).add(b1);
      b2 = FMA ? s2.fma(w, b2) : s2.mul(w).add(b2);
      b3 = FMA ? s3.fma(w, b3) : s3.mul(w).add(b3);
      w = DoubleVector.broadcast(SPECIES, weights[third + column]);
      c0 = FMA ? s0.fma(w, c0) : s0.mul(w).add(c0);
      c1 = FMA ? s1.fma(w, c1) : s1.mul(w).add(c1);
      c2 = FMA ? s2.fma(w, c2) : s2.mul(w).add(c2);
      c3 = FMA ? s3.fma(w, c3) : s3.mul(w).add(c3);
      w = DoubleVector.broadcast(SPECIES, weights[fourth + column]);
      d0 = FMA ? s0.fma(w, d0) : s0.mul(w).add(d0);
      d1 = FMA ? s1.fma(w, d1) : s1.mul(w).add(d1);
      d2 = FMA ? s2.fma(w, d2) : s2.mul(w).add(d2);
      d3 = FMA ? s3.fma(w, d3) : s3.mul(w).add(d3);
    }
    int to = target + n * lanes + lane;
    a0.intoArray(strips, to);
    a1.intoArray(strips, to + LANES);
    a2.intoArray(strips, to + 2 * LANES);
    a3.intoArray(strips, to + 3 * LANES);
    to += lanes;
    b0.intoArray(strips, to);
    b1.intoArray(strips, to + LANES);
    b2.intoArray(strips, to + 2 * LANES);
    b3.intoArray(strips, to + 3 * LANES);
    to += lanes;
    c0.intoArray(strips, to);
    c1.intoArray(strips, to + LANES);
    c2.intoArray(strips, to + 2 * LANES);
    c3.intoArray(strips, to + 3 * LANES);
    to += lanes;
    d0.intoArray(strips, to);
    d1.intoArray(strips, to + LANES);
    d2.intoArray(strips, to + 2 * LANES);
    d3.intoArray(strips, to + 3 * LANES);
  }
}
