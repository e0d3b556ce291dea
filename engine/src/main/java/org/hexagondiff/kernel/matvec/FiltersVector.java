package org.hexagondiff.kernel.matvec;

import static org.hexagondiff.kernel.simd.MultiplyAdd.FMA;
import static org.hexagondiff.kernel.simd.Simd.LANES;
import static org.hexagondiff.kernel.simd.Simd.SPECIES;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorSpecies;

/**
 * {@link Filters} on the Vector API. A tile is four filters at two or three vectors of positions.
 * Its inputs stay in the first cache while all filters pass over them.
 */
public final class FiltersVector implements Filters {
  private static final VectorSpecies<Float> FLOATS =
      VectorSpecies.of(float.class, SPECIES.vectorShape());
  private static final int FLOAT_LANES = 2 * LANES;

  /** A third vector would spill from sixteen registers. Without it, its sums are dead code. */
  private static final boolean THREE = LANES == 8;

  @Override
  public void apply(
      double[] panel,
      int rows,
      int terms,
      double[] staged,
      int[] offsets,
      int from,
      double[] sums,
      int at,
      int positions) {
    int stride = Filters.padded(positions);
    int step = (THREE || rows == 1 ? 3 : 2) * LANES;
    for (int p = 0; p < positions; p += step) {
      if (rows == 1) {
        one(panel, terms, staged, offsets, from, p, sums, at + p);
        continue;
      }
      for (int row = 0, tile = 0; row < rows; row += ROWS, tile += Filters.tile(terms)) {
        four(panel, tile, terms, staged, offsets, from, p, sums, at + row * stride + p, stride);
      }
    }
  }

  @Override
  public void apply(
      float[] panel,
      int rows,
      int terms,
      float[] staged,
      int[] offsets,
      int from,
      float[] sums,
      int at,
      int positions) {
    int stride = Filters.padded(positions);
    int step = (THREE || rows == 1 ? 3 : 2) * FLOAT_LANES;
    for (int p = 0; p < positions; p += step) {
      if (rows == 1) {
        one(panel, terms, staged, offsets, from, p, sums, at + p);
        continue;
      }
      for (int row = 0, tile = 0; row < rows; row += ROWS, tile += Filters.tile(terms)) {
        four(panel, tile, terms, staged, offsets, from, p, sums, at + row * stride + p, stride);
      }
    }
  }

  private static void four(
      double[] panel,
      int tile,
      int terms,
      double[] staged,
      int[] offsets,
      int from,
      int p,
      double[] sums,
      int a,
      int stride) {
    int b = a + stride;
    int c = b + stride;
    int d = c + stride;
    DoubleVector a0 = DoubleVector.fromArray(SPECIES, sums, a);
    DoubleVector a1 = DoubleVector.fromArray(SPECIES, sums, a + LANES);
    DoubleVector a2 = THREE ? DoubleVector.fromArray(SPECIES, sums, a + 2 * LANES) : a1;
    DoubleVector b0 = DoubleVector.fromArray(SPECIES, sums, b);
    DoubleVector b1 = DoubleVector.fromArray(SPECIES, sums, b + LANES);
    DoubleVector b2 = THREE ? DoubleVector.fromArray(SPECIES, sums, b + 2 * LANES) : b1;
    DoubleVector c0 = DoubleVector.fromArray(SPECIES, sums, c);
    DoubleVector c1 = DoubleVector.fromArray(SPECIES, sums, c + LANES);
    DoubleVector c2 = THREE ? DoubleVector.fromArray(SPECIES, sums, c + 2 * LANES) : c1;
    DoubleVector d0 = DoubleVector.fromArray(SPECIES, sums, d);
    DoubleVector d1 = DoubleVector.fromArray(SPECIES, sums, d + LANES);
    DoubleVector d2 = THREE ? DoubleVector.fromArray(SPECIES, sums, d + 2 * LANES) : d1;
    for (int k = 0; k < terms; k++) {
      int x = offsets[from + k] + p;
      DoubleVector x0 = DoubleVector.fromArray(SPECIES, staged, x);
      DoubleVector x1 = DoubleVector.fromArray(SPECIES, staged, x + LANES);
      DoubleVector x2 = THREE ? DoubleVector.fromArray(SPECIES, staged, x + 2 * LANES) : x1;
      DoubleVector w = DoubleVector.broadcast(SPECIES, panel[tile + k * ROWS]);
      a0 = FMA ? w.fma(x0, a0) : w.mul(x0).add(a0);
      a1 = FMA ? w.fma(x1, a1) : w.mul(x1).add(a1);
      a2 = FMA ? w.fma(x2, a2) : w.mul(x2).add(a2);
      w = DoubleVector.broadcast(SPECIES, panel[tile + k * ROWS + 1]);
      b0 = FMA ? w.fma(x0, b0) : w.mul(x0).add(b0);
      b1 = FMA ? w.fma(x1, b1) : w.mul(x1).add(b1);
      b2 = FMA ? w.fma(x2, b2) : w.mul(x2).add(b2);
      w = DoubleVector.broadcast(SPECIES, panel[tile + k * ROWS + 2]);
      c0 = FMA ? w.fma(x0, c0) : w.mul(x0).add(c0);
      c1 = FMA ? w.fma(x1, c1) : w.mul(x1).add(c1);
      c2 = FMA ? w.fma(x2, c2) : w.mul(x2).add(c2);
      w = DoubleVector.broadcast(SPECIES, panel[tile + k * ROWS + 3]);
      d0 = FMA ? w.fma(x0, d0) : w.mul(x0).add(d0);
      d1 = FMA ? w.fma(x1, d1) : w.mul(x1).add(d1);
      d2 = FMA ? w.fma(x2, d2) : w.mul(x2).add(d2);
    }
    a0.intoArray(sums, a);
    a1.intoArray(sums, a + LANES);
    b0.intoArray(sums, b);
    b1.intoArray(sums, b + LANES);
    c0.intoArray(sums, c);
    c1.intoArray(sums, c + LANES);
    d0.intoArray(sums, d);
    d1.intoArray(sums, d + LANES);
    if (THREE) {
      a2.intoArray(sums, a + 2 * LANES);
      b2.intoArray(sums, b + 2 * LANES);
      c2.intoArray(sums, c + 2 * LANES);
      d2.intoArray(sums, d + 2 * LANES);
    }
  }

  private static void four(
      float[] panel,
      int tile,
      int terms,
      float[] staged,
      int[] offsets,
      int from,
      int p,
      float[] sums,
      int a,
      int stride) {
    int b = a + stride;
    int c = b + stride;
    int d = c + stride;
    FloatVector a0 = FloatVector.fromArray(FLOATS, sums, a);
    FloatVector a1 = FloatVector.fromArray(FLOATS, sums, a + FLOAT_LANES);
    FloatVector a2 = THREE ? FloatVector.fromArray(FLOATS, sums, a + 2 * FLOAT_LANES) : a1;
    FloatVector b0 = FloatVector.fromArray(FLOATS, sums, b);
    FloatVector b1 = FloatVector.fromArray(FLOATS, sums, b + FLOAT_LANES);
    FloatVector b2 = THREE ? FloatVector.fromArray(FLOATS, sums, b + 2 * FLOAT_LANES) : b1;
    FloatVector c0 = FloatVector.fromArray(FLOATS, sums, c);
    FloatVector c1 = FloatVector.fromArray(FLOATS, sums, c + FLOAT_LANES);
    FloatVector c2 = THREE ? FloatVector.fromArray(FLOATS, sums, c + 2 * FLOAT_LANES) : c1;
    FloatVector d0 = FloatVector.fromArray(FLOATS, sums, d);
    FloatVector d1 = FloatVector.fromArray(FLOATS, sums, d + FLOAT_LANES);
    FloatVector d2 = THREE ? FloatVector.fromArray(FLOATS, sums, d + 2 * FLOAT_LANES) : d1;
    for (int k = 0; k < terms; k++) {
      int x = offsets[from + k] + p;
      FloatVector x0 = FloatVector.fromArray(FLOATS, staged, x);
      FloatVector x1 = FloatVector.fromArray(FLOATS, staged, x + FLOAT_LANES);
      FloatVector x2 = THREE ? FloatVector.fromArray(FLOATS, staged, x + 2 * FLOAT_LANES) : x1;
      FloatVector w = FloatVector.broadcast(FLOATS, panel[tile + k * ROWS]);
      a0 = w.mul(x0).add(a0);
      a1 = w.mul(x1).add(a1);
      a2 = w.mul(x2).add(a2);
      w = FloatVector.broadcast(FLOATS, panel[tile + k * ROWS + 1]);
      b0 = w.mul(x0).add(b0);
      b1 = w.mul(x1).add(b1);
      b2 = w.mul(x2).add(b2);
      w = FloatVector.broadcast(FLOATS, panel[tile + k * ROWS + 2]);
      c0 = w.mul(x0).add(c0);
      c1 = w.mul(x1).add(c1);
      c2 = w.mul(x2).add(c2);
      w = FloatVector.broadcast(FLOATS, panel[tile + k * ROWS + 3]);
      d0 = w.mul(x0).add(d0);
      d1 = w.mul(x1).add(d1);
      d2 = w.mul(x2).add(d2);
    }
    a0.intoArray(sums, a);
    a1.intoArray(sums, a + FLOAT_LANES);
    b0.intoArray(sums, b);
    b1.intoArray(sums, b + FLOAT_LANES);
    c0.intoArray(sums, c);
    c1.intoArray(sums, c + FLOAT_LANES);
    d0.intoArray(sums, d);
    d1.intoArray(sums, d + FLOAT_LANES);
    if (THREE) {
      a2.intoArray(sums, a + 2 * FLOAT_LANES);
      b2.intoArray(sums, b + 2 * FLOAT_LANES);
      c2.intoArray(sums, c + 2 * FLOAT_LANES);
      d2.intoArray(sums, d + 2 * FLOAT_LANES);
    }
  }

  private static void one(
      double[] panel,
      int terms,
      double[] staged,
      int[] offsets,
      int from,
      int p,
      double[] sums,
      int a) {
    DoubleVector a0 = DoubleVector.fromArray(SPECIES, sums, a);
    DoubleVector a1 = DoubleVector.fromArray(SPECIES, sums, a + LANES);
    DoubleVector a2 = DoubleVector.fromArray(SPECIES, sums, a + 2 * LANES);
    for (int k = 0; k < terms; k++) {
      int x = offsets[from + k] + p;
      DoubleVector x0 = DoubleVector.fromArray(SPECIES, staged, x);
      DoubleVector x1 = DoubleVector.fromArray(SPECIES, staged, x + LANES);
      DoubleVector x2 = DoubleVector.fromArray(SPECIES, staged, x + 2 * LANES);
      DoubleVector w = DoubleVector.broadcast(SPECIES, panel[k * ROWS]);
      a0 = FMA ? w.fma(x0, a0) : w.mul(x0).add(a0);
      a1 = FMA ? w.fma(x1, a1) : w.mul(x1).add(a1);
      a2 = FMA ? w.fma(x2, a2) : w.mul(x2).add(a2);
    }
    a0.intoArray(sums, a);
    a1.intoArray(sums, a + LANES);
    a2.intoArray(sums, a + 2 * LANES);
  }

  private static void one(
      float[] panel,
      int terms,
      float[] staged,
      int[] offsets,
      int from,
      int p,
      float[] sums,
      int a) {
    FloatVector a0 = FloatVector.fromArray(FLOATS, sums, a);
    FloatVector a1 = FloatVector.fromArray(FLOATS, sums, a + FLOAT_LANES);
    FloatVector a2 = FloatVector.fromArray(FLOATS, sums, a + 2 * FLOAT_LANES);
    for (int k = 0; k < terms; k++) {
      int x = offsets[from + k] + p;
      FloatVector x0 = FloatVector.fromArray(FLOATS, staged, x);
      FloatVector x1 = FloatVector.fromArray(FLOATS, staged, x + FLOAT_LANES);
      FloatVector x2 = FloatVector.fromArray(FLOATS, staged, x + 2 * FLOAT_LANES);
      FloatVector w = FloatVector.broadcast(FLOATS, panel[k * ROWS]);
      a0 = w.mul(x0).add(a0);
      a1 = w.mul(x1).add(a1);
      a2 = w.mul(x2).add(a2);
    }
    a0.intoArray(sums, a);
    a1.intoArray(sums, a + FLOAT_LANES);
    a2.intoArray(sums, a + 2 * FLOAT_LANES);
  }
}
