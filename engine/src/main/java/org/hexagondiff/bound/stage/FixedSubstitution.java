package org.hexagondiff.bound.stage;

import org.hexagondiff.bound.rows.Strips;
import org.hexagondiff.kernel.hexagon.Hexagons;
import org.jspecify.annotations.Nullable;

/** The cheap pass: every row takes the same lines and planes. */
public final class FixedSubstitution implements Substitution {

  private final HexagonSteps steps;
  private final int[] listed;

  public FixedSubstitution(int widest, HexagonSteps steps) {
    this.steps = steps;
    listed = new int[widest];
  }

  @Override
  public @Nullable ProductSlopes productSlopes() {
    return null;
  }

  @Override
  public void substitute(ActivationBounds bounds, Strips strips, double[] constants) {
    Stage stage = bounds.stage;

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
        steps.pair(x, y, record);
      } else if (x != Strips.ABSENT) {
        steps.single(x, record + Hexagons.X_LINES);
      } else if (y != Strips.ABSENT) {
        steps.single(y, record + Hexagons.Y_LINES);
      }
    }
    steps.take(strips, bounds.table(), constants);
  }
}
