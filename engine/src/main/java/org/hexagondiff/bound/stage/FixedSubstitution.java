package org.hexagondiff.bound.stage;

import org.hexagondiff.bound.rows.Strips;
import org.hexagondiff.kernel.Kernels;
import org.hexagondiff.kernel.hexagon.Hexagons;
import org.jspecify.annotations.Nullable;

/** The cheap pass: every row takes the same lines and planes. */
public final class FixedSubstitution implements Substitution {

  private final int[] alone;
  private final int[] lines;
  private final int[] onX;
  private final int[] onY;
  private final int[] records;
  private final int[] listed;

  public FixedSubstitution(int widest) {

    alone = new int[2 * widest];
    lines = new int[2 * widest];
    onX = new int[widest];
    onY = new int[widest];
    listed = new int[widest];
    records = new int[widest];
  }

  @Override
  public @Nullable ProductSlopes productSlopes() {
    return null;
  }

  @Override
  public void substitute(ActivationBounds bounds, Strips strips, double[] constants) {
    Stage stage = bounds.stage;
    int singles = 0;
    int pairs = 0;
    // Whichever list is shorter: a row's receptive field, or the slots that are not exact.
    int reached =
        strips.counts[bounds.xTensor] + (stage.isTwin() ? strips.counts[bounds.yTensor] : 0);
    int count =
        reached < bounds.relaxedCount ? bounds.listReached(strips, listed) : bounds.relaxedCount;
    int[] slots = reached < bounds.relaxedCount ? listed : bounds.relaxed;
    for (int k = 0; k < count; k++) {
      int slot = slots[k];
      int x = bounds.xStrip(strips, slot);
      int y = bounds.yStrip(strips, slot);
      int record = bounds.record[slot];
      if (x != Strips.ABSENT && y != Strips.ABSENT) {
        onX[pairs] = x;
        onY[pairs] = y;
        records[pairs++] = record;
      } else if (x != Strips.ABSENT) {
        alone[singles] = x;
        lines[singles++] = record + Hexagons.X_LINES;
      } else if (y != Strips.ABSENT) {
        alone[singles] = y;
        lines[singles++] = record + Hexagons.Y_LINES;
      }
    }
    if (singles > 0) {
      Kernels.hexagons()
          .lines(strips.data, alone, lines, singles, bounds.table, constants, strips.lanes);
    }
    if (pairs > 0) {
      Kernels.hexagons()
          .hexagons(strips.data, onX, onY, records, pairs, bounds.table, constants, strips.lanes);
    }
  }
}
