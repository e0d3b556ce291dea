package org.hexagondiff.bound.forward;

import java.util.Arrays;
import org.hexagondiff.bound.stage.Stage;
import org.hexagondiff.bound.stage.StageBounds;
import org.hexagondiff.kernel.linearize.Gbounds;

/** The neurons whose forms the next stage has a use for. The others are left at their ranges. */
final class Wanted {
  /** The wanted neurons of the last cell. */
  final int[] listed;

  private final boolean[] all;
  private final boolean[] first;
  private final boolean[] second;
  private boolean[] current;

  Wanted(int widest) {
    listed = new int[widest];
    all = new boolean[widest];
    Arrays.fill(all, true);
    first = new boolean[widest];
    second = new boolean[widest];
    current = all;
  }

  /**
   * Marks a stage's slots that are not known to be dead.
   *
   * @param last whether no later stage reads it, so that only its unstable slots matter
   */
  void mark(StageBounds bounds, boolean last) {
    Stage stage = bounds.stage;
    Gbounds g = bounds.gbounds;
    boolean drops = bounds.dropsNegatives();
    for (int slot = 0; slot < stage.slots; slot++) {
      first[slot] =
          last
              ? bounds.xUnstable(slot) || bounds.yUnstable(slot)
              : !drops || g.ux[slot] > 0 || g.uy[slot] > 0;
    }
    for (int neuron = 0; neuron < stage.ySlot.length; neuron++) {
      second[neuron] = first[stage.ySlot[neuron]];
    }
  }

  void turnTo(Schedule.Gate gate) {
    current =
        switch (gate) {
          case OPEN -> all;
          case FIRST -> first;
          case SECOND -> second;
        };
  }

  /** Lists a cell's wanted neurons, skips the others, and returns how many it listed. */
  int list(Cells cells, int cell, FormWriter writer) {
    int count = 0;
    for (int k = cells.starts[cell]; k < cells.starts[cell + 1]; k++) {
      int neuron = cells.members[k];
      if (current[neuron] && writer.range.lower[neuron] < writer.range.upper[neuron]) {
        listed[count++] = neuron;
      } else {
        writer.skip(neuron);
      }
    }
    return count;
  }
}
