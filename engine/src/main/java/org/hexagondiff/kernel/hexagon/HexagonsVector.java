package org.hexagondiff.kernel.hexagon;

import static jdk.incubator.vector.DoubleVector.broadcast;
import static jdk.incubator.vector.VectorOperators.GT;
import static jdk.incubator.vector.VectorOperators.LT;
import static org.hexagondiff.kernel.simd.Simd.LANES;
import static org.hexagondiff.kernel.simd.Simd.SPECIES;

import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.VectorMask;

/** {@link Hexagons} on the Vector API: the six sign cases are compares and blends. */
public final class HexagonsVector implements Hexagons {
  private static final DoubleVector ZERO = DoubleVector.zero(SPECIES);

  @Override
  public void lines(
      double[] strips,
      int[] at,
      int[] lines,
      int count,
      double[] table,
      double[] constants,
      int lanes) {
    for (int lane = 0; lane < lanes; lane += LANES) {
      DoubleVector sum = DoubleVector.fromArray(SPECIES, constants, lane);
      for (int k = 0; k < count; k++) {
        int line = lines[k];
        DoubleVector a = DoubleVector.fromArray(SPECIES, strips, at[k] + lane);
        VectorMask<Double> above = a.compare(GT, ZERO);
        DoubleVector slope =
            broadcast(SPECIES, table[line]).blend(broadcast(SPECIES, table[line + 2]), above);
        DoubleVector intercept =
            broadcast(SPECIES, table[line + 1]).blend(broadcast(SPECIES, table[line + 3]), above);
        a.mul(slope).intoArray(strips, at[k] + lane);
        sum = sum.add(a.mul(intercept));
      }
      sum.intoArray(constants, lane);
    }
  }

  @Override
  public void hexagons(
      double[] strips,
      int[] onX,
      int[] onY,
      int[] records,
      int count,
      double[] table,
      double[] constants,
      int lanes) {
    for (int lane = 0; lane < lanes; lane += LANES) {
      column(strips, onX, onY, records, count, table, constants, lane);
    }
  }

  private static void column(
      double[] strips,
      int[] onX,
      int[] onY,
      int[] records,
      int count,
      double[] table,
      double[] constants,
      int lane) {
    DoubleVector sum = DoubleVector.fromArray(SPECIES, constants, lane);
    for (int k = 0; k < count; k++) {
      int record = records[k];
      DoubleVector a = DoubleVector.fromArray(SPECIES, strips, onX[k] + lane);
      DoubleVector b = DoubleVector.fromArray(SPECIES, strips, onY[k] + lane);
      DoubleVector cancelling = a.mul(broadcast(SPECIES, table[record + MINUS_INVERSE_ALPHA]));
      DoubleVector t =
          ZERO.blend(
              b.blend(cancelling, cancelling.abs().compare(LT, b.abs())),
              cancelling.mul(b).compare(GT, ZERO));
      a = a.add(t.mul(broadcast(SPECIES, table[record + ALPHA])));
      b = b.sub(t);

      int x = record + X_LINES;
      VectorMask<Double> xAbove = a.compare(GT, ZERO);
      DoubleVector xSlope =
          broadcast(SPECIES, table[x]).blend(broadcast(SPECIES, table[x + 2]), xAbove);
      DoubleVector xIntercept =
          broadcast(SPECIES, table[x + 1]).blend(broadcast(SPECIES, table[x + 3]), xAbove);

      int y = record + Y_LINES;
      VectorMask<Double> yAbove = b.compare(GT, ZERO);
      DoubleVector ySlope =
          broadcast(SPECIES, table[y]).blend(broadcast(SPECIES, table[y + 2]), yAbove);
      DoubleVector yIntercept =
          broadcast(SPECIES, table[y + 1]).blend(broadcast(SPECIES, table[y + 3]), yAbove);

      int low = record + LOWER_PLANE;
      int high = record + UPPER_PLANE;
      VectorMask<Double> above = t.compare(GT, ZERO);
      DoubleVector planeX =
          broadcast(SPECIES, table[low]).blend(broadcast(SPECIES, table[high]), above);
      DoubleVector planeY =
          broadcast(SPECIES, table[low + 1]).blend(broadcast(SPECIES, table[high + 1]), above);
      DoubleVector intercept =
          broadcast(SPECIES, table[low + 2]).blend(broadcast(SPECIES, table[high + 2]), above);

      t.mul(planeX).add(a.mul(xSlope)).intoArray(strips, onX[k] + lane);
      t.mul(planeY).add(b.mul(ySlope)).intoArray(strips, onY[k] + lane);
      sum = sum.add(t.mul(intercept).add(a.mul(xIntercept)).add(b.mul(yIntercept)));
    }
    sum.intoArray(constants, lane);
  }
}
