package org.hexagondiff.bound.packed;

import java.util.Arrays;
import org.hexagondiff.graph.Limits;
import org.hexagondiff.kernel.packed.Packs;

/**
 * How a link's ReLUs move across a box of few inputs, so that a row can guess which of them are on
 * in the corner where it peaks. A wrong guess only wastes a sweep.
 */
final class Trends {
  static final int MOST_INPUTS = Limits.FEW_AND_WIDE;

  /** A ReLU counts as half on where this share of its range is positive. */
  private static final double HALF_ON = 2 / 3.0;

  /** It goes from off to on over this share of its range. */
  private static final double RAMP = 0.2;

  /** New lines move a row's peak, so the guess is for a point only this far towards the corner. */
  private static final double TRUST = 0.6;

  /** For each input, a column of what it adds to each record's turn. */
  final float[] weights;

  final int[] columns = new int[MOST_INPUTS];

  /** For each slot and input, its upper row less its lower one, from the centre to the face. */
  private final float[] rises;

  private final boolean[] known;
  private int inputs;

  Trends(int slots) {
    weights = new float[MOST_INPUTS * slots + Packs.SPARE];
    rises = new float[MOST_INPUTS * slots];
    known = new boolean[slots];
    Arrays.setAll(columns, input -> input * slots);
  }

  void forget() {
    Arrays.fill(known, false);
    inputs = 0;
  }

  /** Whether any slot has a trend. */
  boolean exist() {
    return inputs > 0;
  }

  /** Notes a slot's trend from its rows on the inputs: the lower at {@code at}, then the upper. */
  void note(int slot, float[] strips, int at, float[] radii, int count) {
    for (int input = 0; input < count; input++) {
      int lane = at + input * Packs.STRIP;
      rises[slot * MOST_INPUTS + input] = (strips[lane + 1] - strips[lane]) * radii[input];
    }
    known[slot] = true;
    inputs = count;
  }

  /**
   * Writes how record {@code k} turns its lower line, whose slope is 0 or 1, towards the other.
   * Only a range around zero has both.
   */
  void write(int slot, double lower, double upper, double slope, int k, float[] table) {
    double way = known[slot] && lower < 0 && upper > 0 ? 1 - 2 * slope : 0;
    double scale = way == 0 ? 0 : way / (RAMP * (upper - lower));
    int at = k * Packs.RECORD + Packs.TURNING;
    table[at] = (float) (0.5 + scale * (upper - HALF_ON * (upper - lower)));
    table[at + 1] = (float) (0.5 * way);
    float factor = (float) (0.5 * TRUST * scale);
    for (int input = 0; input < inputs; input++) {
      weights[columns[input] + k] = factor * rises[slot * MOST_INPUTS + input];
    }
  }
}
