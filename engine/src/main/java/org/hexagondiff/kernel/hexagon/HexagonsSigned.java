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
        DoubleVector aUp = a.max(ZERO);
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

  /**
   * In two steps, because JDK 17 boxes the vectors of a method as long as both, and a sum that the
   * first would carry round its loop.
   */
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
      addIntercepts(strips, onX, onY, records, count, table, constants, lane);
      applySlopes(strips, onX, onY, records, count, table, lane);
    }
  }

  private static void addIntercepts(
      double[] strips,
      int[] onX,
      int[] onY,
      int[] records,
      int count,
      double[] table,
      double[] constants,
      int lane) {
    for (int k = 0; k < count; k++) {
      int record = records[k];
      DoubleVector a = DoubleVector.fromArray(SPECIES, strips, onX[k] + lane);
      DoubleVector b = DoubleVector.fromArray(SPECIES, strips, onY[k] + lane);
      DoubleVector cancelling = a.mul(broadcast(SPECIES, table[record + MINUS_INVERSE_ALPHA]));
      DoubleVector t = b.max(cancelling.min(ZERO)).min(cancelling.max(ZERO));
      a = a.add(t.mul(broadcast(SPECIES, table[record + ALPHA])));
      b = b.sub(t);
      DoubleVector aUp = a.max(ZERO);
      DoubleVector aDown = a.sub(aUp);
      DoubleVector bUp = b.max(ZERO);
      DoubleVector bDown = b.sub(bUp);
      DoubleVector tUp = t.max(ZERO);
      DoubleVector tDown = t.sub(tUp);

      int x = record + X_LINES;
      int y = record + Y_LINES;
      int low = record + LOWER_PLANE;
      int high = record + UPPER_PLANE;
      DoubleVector ofPlane =
          tUp.mul(broadcast(SPECIES, table[high + 2]))
              .add(tDown.mul(broadcast(SPECIES, table[low + 2])));
      DoubleVector ofX =
          aUp.mul(broadcast(SPECIES, table[x + 3]))
              .add(aDown.mul(broadcast(SPECIES, table[x + 1])));
      DoubleVector ofY =
          bUp.mul(broadcast(SPECIES, table[y + 3]))
              .add(bDown.mul(broadcast(SPECIES, table[y + 1])));
      DoubleVector sum = DoubleVector.fromArray(SPECIES, constants, lane);
      sum.add(ofPlane.add(ofX).add(ofY)).intoArray(constants, lane);
    }
  }

  private static void applySlopes(
      double[] strips, int[] onX, int[] onY, int[] records, int count, double[] table, int lane) {
    for (int k = 0; k < count; k++) {
      int record = records[k];
      DoubleVector a = DoubleVector.fromArray(SPECIES, strips, onX[k] + lane);
      DoubleVector b = DoubleVector.fromArray(SPECIES, strips, onY[k] + lane);
      DoubleVector cancelling = a.mul(broadcast(SPECIES, table[record + MINUS_INVERSE_ALPHA]));
      DoubleVector t = b.max(cancelling.min(ZERO)).min(cancelling.max(ZERO));
      a = a.add(t.mul(broadcast(SPECIES, table[record + ALPHA])));
      b = b.sub(t);
      DoubleVector aUp = a.max(ZERO);
      DoubleVector aDown = a.sub(aUp);
      DoubleVector bUp = b.max(ZERO);
      DoubleVector bDown = b.sub(bUp);
      DoubleVector tUp = t.max(ZERO);
      DoubleVector tDown = t.sub(tUp);

      int x = record + X_LINES;
      int y = record + Y_LINES;
      int low = record + LOWER_PLANE;
      int high = record + UPPER_PLANE;
      DoubleVector planeX =
          tUp.mul(broadcast(SPECIES, table[high])).add(tDown.mul(broadcast(SPECIES, table[low])));
      DoubleVector lineX =
          aUp.mul(broadcast(SPECIES, table[x + 2])).add(aDown.mul(broadcast(SPECIES, table[x])));
      planeX.add(lineX).intoArray(strips, onX[k] + lane);
      DoubleVector planeY =
          tUp.mul(broadcast(SPECIES, table[high + 1]))
              .add(tDown.mul(broadcast(SPECIES, table[low + 1])));
      DoubleVector lineY =
          bUp.mul(broadcast(SPECIES, table[y + 2])).add(bDown.mul(broadcast(SPECIES, table[y])));
      planeY.add(lineY).intoArray(strips, onY[k] + lane);
    }
  }
}
