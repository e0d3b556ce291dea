package org.hexagondiff.bound.stage;

import org.hexagondiff.bound.rows.Strips;
import org.hexagondiff.kernel.Kernels;
import org.hexagondiff.kernel.hexagon.Hexagons;

/** Gathers the strips that pass one table of {@link Hexagons} records, alone or in pairs. */
public final class HexagonSteps {
  private final int[] alone;
  private final int[] lines;
  private final int[] onX;
  private final int[] onY;
  private final int[] records;
  private int singles;
  private int pairs;

  public HexagonSteps(int widest) {
    alone = new int[2 * widest];
    lines = new int[2 * widest];
    onX = new int[widest];
    onY = new int[widest];
    records = new int[widest];
  }

  public void single(int strip, int line) {
    alone[singles] = strip;
    lines[singles++] = line;
  }

  public void pair(int x, int y, int record) {
    onX[pairs] = x;
    onY[pairs] = y;
    records[pairs++] = record;
  }

  /** Takes the steps gathered since the last call, and returns how many strips they had. */
  public int take(Strips strips, double[] table, double[] constants) {
    if (singles > 0) {
      Kernels.hexagons().lines(strips.data, alone, lines, singles, table, constants, strips.lanes);
    }
    if (pairs > 0) {
      Kernels.hexagons()
          .hexagons(strips.data, onX, onY, records, pairs, table, constants, strips.lanes);
    }
    int taken = singles + 2 * pairs;
    singles = 0;
    pairs = 0;
    return taken;
  }
}
