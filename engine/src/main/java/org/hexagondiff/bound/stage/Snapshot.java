package org.hexagondiff.bound.stage;

import java.util.Arrays;
import org.hexagondiff.kernel.linearize.Gbounds;
import org.jspecify.annotations.Nullable;

/**
 * A subproblem's gbounds, for its children to start from. A root keeps every slot. The others keep
 * the unstable ones and only the phase of a rectifier's others, and take what else is needed from
 * their root.
 */
public final class Snapshot {
  private static final int SIDES = 6;
  private static final int X_ON = 1;
  private static final int Y_ON = 2;
  private static final int KEPT = 4;
  private static final int MEASURED = 8;

  private final @Nullable Snapshot root;
  private final byte[] flags;
  private final double[] values;

  /** Saves a root if there is no {@code parent}. */
  public Snapshot(int slots, StageBounds[] stages, @Nullable Snapshot parent) {
    root = parent == null || parent.root == null ? parent : parent.root;
    flags = new byte[slots];
    int kept = 0;
    for (StageBounds bounds : stages) {
      Gbounds g = bounds.gbounds;
      int first = bounds.stage.firstSlot;
      for (int slot = 0; slot < bounds.stage.slots; slot++) {
        flags[first + slot] = (byte) ((g.lx[slot] >= 0 ? X_ON : 0) | (g.ly[slot] >= 0 ? Y_ON : 0));
      }
      for (int k = 0; k < bounds.relaxedCount; k++) {
        int slot = bounds.relaxed[k];
        flags[first + slot] = (byte) (KEPT | (bounds.measured[slot] ? MEASURED : 0));
      }
      kept += bounds.relaxedCount;
    }
    values = new double[SIDES * kept + (root == null ? 5 * slots : 0)];
    int at = 0;
    for (int s = 0; root == null && s < stages.length; s++) {
      at = copyWhole(stages[s], at, true);
    }
    for (StageBounds bounds : stages) {
      Gbounds g = bounds.gbounds;
      for (int k = 0; k < bounds.relaxedCount; k++) {
        int slot = bounds.relaxed[k];
        values[at++] = g.lx[slot];
        values[at++] = g.ux[slot];
        values[at++] = g.ly[slot];
        values[at++] = g.uy[slot];
        values[at++] = g.ld[slot];
        values[at++] = g.ud[slot];
      }
    }
  }

  /** Roughly the memory that it holds alone. */
  public long bytes() {
    return flags.length + (long) Double.BYTES * values.length;
  }

  public void restore(StageBounds[] stages) {
    Snapshot whole = root == null ? this : root;
    int at = 0;
    for (StageBounds bounds : stages) {
      at = whole.copyWhole(bounds, at, false);
    }
    at = root == null ? at : 0;
    for (StageBounds bounds : stages) {
      at = restore(bounds, at);
    }
  }

  private int restore(StageBounds bounds, int from) {
    Gbounds g = bounds.gbounds;
    Arrays.fill(bounds.measured, false);
    int at = from;
    for (int slot = 0; slot < bounds.stage.slots; slot++) {
      int flag = flags[bounds.stage.firstSlot + slot];
      if ((flag & KEPT) == 0 && !bounds.stage.kinked) {
        continue;
      }
      if ((flag & KEPT) == 0) {
        keepPhase(g.lx, g.ux, slot, (flag & X_ON) != 0);
        keepPhase(g.ly, g.uy, slot, (flag & Y_ON) != 0);
        continue;
      }
      bounds.measured[slot] = (flag & MEASURED) != 0;
      g.lx[slot] = values[at++];
      g.ux[slot] = values[at++];
      g.ly[slot] = values[at++];
      g.uy[slot] = values[at++];
      g.ld[slot] = values[at++];
      g.ud[slot] = values[at++];
    }
    return at;
  }

  private static void keepPhase(double[] lower, double[] upper, int slot, boolean on) {
    if (on) {
      lower[slot] = lower[slot] < 0 ? 0 : lower[slot];
    } else {
      upper[slot] = upper[slot] > 0 ? 0 : upper[slot];
    }
  }

  private int copyWhole(StageBounds bounds, int from, boolean save) {
    Gbounds g = bounds.gbounds;
    int slots = bounds.stage.slots;
    copy(g.lx, from, slots, save);
    copy(g.ux, from + slots, slots, save);
    copy(g.ly, from + 2 * slots, slots, save);
    copy(g.uy, from + 3 * slots, slots, save);
    copy(g.beta, from + 4 * slots, slots, save);
    return from + 5 * slots;
  }

  private void copy(double[] side, int at, int slots, boolean save) {
    if (save) {
      System.arraycopy(side, 0, values, at, slots);
    } else {
      System.arraycopy(values, at, side, 0, slots);
    }
  }
}
