package org.hexagondiff.kernel.hexagon;

import static jdk.incubator.vector.DoubleVector.broadcast;
import static org.hexagondiff.kernel.simd.Simd.LANES;
import static org.hexagondiff.kernel.simd.Simd.SPECIES;

import jdk.incubator.vector.DoubleVector;

/**
 * {@link HexagonsVector} without masks: a coefficient is cut into its two signs, one of which is
 * zero. The numbers are the same, but for the sign of a zero and for NaN beside an infinity.
 */
public final class HexagonsSigned implements Hexagons {
  private static final DoubleVector HALF = broadcast(SPECIES, 0.5);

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
        DoubleVector aUp = a.add(a.abs()).mul(HALF);
        DoubleVector aDown = a.sub(aUp);
        DoubleVector slope =
            aUp.mul(broadcast(SPECIES, table[line + 2]))
                .add(aDown.mul(broadcast(SPECIES, table[line])));
        DoubleVector intercept =
            aUp.mul(broadcast(SPECIES, table[line + 3]))
                .add(aDown.mul(broadcast(SPECIES, table[line + 1])));
        slope.intoArray(strips, at[k] + lane);
        sum = sum.add(intercept);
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
      DoubleVector cancel = a.mul(broadcast(SPECIES, table[record + MINUS_INVERSE_ALPHA]));
      DoubleVector cancelUp = cancel.add(cancel.abs()).mul(HALF);
      DoubleVector cancelDown = cancel.sub(cancelUp);
      DoubleVector t = b.max(cancelDown).min(cancelUp);
      a = a.add(t.mul(broadcast(SPECIES, table[record + ALPHA])));
      b = b.sub(t);

      int x = record + X_LINES;
      DoubleVector aUp = a.add(a.abs()).mul(HALF);
      DoubleVector aDown = a.sub(aUp);
      DoubleVector xSlope =
          aUp.mul(broadcast(SPECIES, table[x + 2])).add(aDown.mul(broadcast(SPECIES, table[x])));
      DoubleVector xIntercept =
          aUp.mul(broadcast(SPECIES, table[x + 3]))
              .add(aDown.mul(broadcast(SPECIES, table[x + 1])));

      int y = record + Y_LINES;
      DoubleVector bUp = b.add(b.abs()).mul(HALF);
      DoubleVector bDown = b.sub(bUp);
      DoubleVector ySlope =
          bUp.mul(broadcast(SPECIES, table[y + 2])).add(bDown.mul(broadcast(SPECIES, table[y])));
      DoubleVector yIntercept =
          bUp.mul(broadcast(SPECIES, table[y + 3]))
              .add(bDown.mul(broadcast(SPECIES, table[y + 1])));

      int low = record + LOWER_PLANE;
      int high = record + UPPER_PLANE;
      DoubleVector tUp = t.add(t.abs()).mul(HALF);
      DoubleVector tDown = t.sub(tUp);
      DoubleVector planeX =
          tUp.mul(broadcast(SPECIES, table[high])).add(tDown.mul(broadcast(SPECIES, table[low])));
      DoubleVector planeY =
          tUp.mul(broadcast(SPECIES, table[high + 1]))
              .add(tDown.mul(broadcast(SPECIES, table[low + 1])));
      DoubleVector intercept =
          tUp.mul(broadcast(SPECIES, table[high + 2]))
              .add(tDown.mul(broadcast(SPECIES, table[low + 2])));

      planeX.add(xSlope).intoArray(strips, onX[k] + lane);
      planeY.add(ySlope).intoArray(strips, onY[k] + lane);
      sum = sum.add(intercept.add(xIntercept).add(yIntercept));
    }
    sum.intoArray(constants, lane);
  }
}
