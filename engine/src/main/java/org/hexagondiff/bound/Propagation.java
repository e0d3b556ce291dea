package org.hexagondiff.bound;

import java.util.Arrays;
import org.hexagondiff.bound.forward.ForwardPass;
import org.hexagondiff.bound.op.Layout;
import org.hexagondiff.bound.rows.Range;
import org.hexagondiff.bound.stage.Stage;
import org.hexagondiff.bound.stage.StageBounds;
import org.hexagondiff.kernel.linearize.Gbounds;

/**
 * Finds a stage's gbounds, with as few rows as leave its relaxation as tight as all of them would.
 */
final class Propagation {
  /** A difference this much narrower than the neuron's range gives y's range from x's. */
  private static final double NARROW = 0.05;

  /** A stable neuron's far side is left to interval arithmetic until it is this much too large. */
  private static final double BLOWN_UP = 1024;

  private final Layout layout;
  final RowQueue queue;

  /** Whether the sizes of stable neurons matter, because some noise grows with them. */
  private final boolean needsMagnitudes;

  private final boolean[] asked;
  private final boolean[] looseX;
  private final boolean[] looseY;
  private final double[] ratio;
  private final double[] ratioLower;
  private final double[] ratioUpper;

  /** Whether the rows of x and y count towards the inputs' shares. */
  boolean scoring;

  Propagation(Layout layout, RowQueue queue) {
    this.layout = layout;
    needsMagnitudes = layout.spellsOutRounding() || !layout.runtime.isExact();
    this.queue = queue;
    asked = new boolean[layout.widest];
    looseX = new boolean[layout.widest];
    looseY = new boolean[layout.widest];
    ratio = new double[layout.widest];
    ratioLower = new double[layout.widest];
    ratioUpper = new double[layout.widest];
  }

  /**
   * Bounds a stage of a root, and chooses its betas.
   *
   * @param intervals whether it has only intervals so far, which may be far too wide
   */
  boolean first(StageBounds bounds, boolean intervals) {
    Stage stage = bounds.stage;
    if (!stage.kinked) {
      return again(bounds);
    }
    // Both networks get rows of their own, so that the ratio of their widths is exact.
    firstRanges(bounds, false, intervals && needsMagnitudes);
    if (!stage.isTwin()) {
      return true;
    }
    firstRanges(bounds, true, intervals && needsMagnitudes);
    differences(bounds, true);
    tryRatios(bounds);
    return bounds.tighten();
  }

  /** Tightens the gbounds of the slots that are still unstable. */
  boolean again(StageBounds bounds) {
    Stage stage = bounds.stage;
    Arrays.fill(looseX, 0, stage.slots, needsRows(stage.xInput));
    Arrays.fill(looseY, 0, stage.slots, stage.isTwin() && needsRows(stage.yInput));
    return loose(bounds, true);
  }

  private boolean needsRows(int tensor) {
    return !layout.hasExactIntervals(tensor) || scoring;
  }

  /** Marks the sides that the forward pass left loose, and returns the rows for each network. */
  int markLoose(StageBounds bounds, ForwardPass forward) {
    Stage stage = bounds.stage;
    int rows = 0;
    for (int slot = 0; slot < stage.slots; slot++) {
      looseX[slot] = bounds.xUnstable(slot) && forward.hasLooseRange(stage, slot, false);
      looseY[slot] = bounds.yUnstable(slot) && forward.hasLooseRange(stage, slot, true);
      asked[slot] = bounds.needsDifference(slot) && forward.hasLooseDifference(slot);
      rows += (looseX[slot] ? 1 : 0) + (looseY[slot] ? 1 : 0) + (asked[slot] ? 2 : 0);
    }
    return rows;
  }

  /** Tightens the marked ranges that are unstable, and the marked differences or all of them. */
  boolean loose(StageBounds bounds, boolean allDifferences) {
    startRanges(bounds);
    for (int slot : bounds.stage.order) {
      if (looseX[slot] && bounds.xUnstable(slot)) {
        bothSides(bounds, slot, false);
      }
    }
    queue.flush();
    if (!bounds.stage.isTwin()) {
      return true;
    }
    if (!bounds.tighten()) {
      return false;
    }
    differences(bounds, allDifferences);
    if (!bounds.tighten()) {
      return false;
    }
    startRanges(bounds);
    for (int slot : bounds.stage.order) {
      if (looseY[slot] && bounds.yUnstable(slot) && !follows(bounds, slot)) {
        bothSides(bounds, slot, true);
      }
    }
    queue.flush();
    return bounds.tighten();
  }

  private static boolean follows(StageBounds bounds, int slot) {
    Gbounds g = bounds.gbounds;
    return bounds.measured[slot] && g.ud[slot] - g.ld[slot] < NARROW * (g.uy[slot] - g.ly[slot]);
  }

  /** Bounds every neuron of a tensor whose size decides a rounding's noise. */
  void magnitudes(int tensor, Range range) {
    queue.scoring = false;
    for (int neuron = 0;
        !layout.hasExactIntervals(tensor) && neuron < range.lower.length;
        neuron++) {
      if (range.lower[neuron] < range.upper[neuron]) {
        queue.neuron(tensor, neuron, false, range.lower, range.upper, neuron);
        queue.neuron(tensor, neuron, true, range.lower, range.upper, neuron);
      }
    }
    queue.flush();
  }

  /** Bounds the first {@code count} of some neurons of a tensor. */
  void neurons(int tensor, Range range, int[] neurons, int count) {
    queue.scoring = false;
    for (int k = 0; k < count; k++) {
      queue.neuron(tensor, neurons[k], false, range.lower, range.upper, neurons[k]);
      queue.neuron(tensor, neurons[k], true, range.lower, range.upper, neurons[k]);
    }
    queue.flush();
  }

  private void startRanges(StageBounds bounds) {
    queue.scoring = scoring;
    queue.kinked = bounds.stage.kinked;
  }

  private void side(StageBounds bounds, int slot, boolean second, boolean upper) {
    Gbounds g = bounds.gbounds;
    if (second) {
      queue.neuron(bounds.stage.yInput, bounds.stage.yNeuron[slot], upper, g.ly, g.uy, slot);
    } else {
      queue.neuron(bounds.stage.xInput, slot, upper, g.lx, g.ux, slot);
    }
  }

  private void bothSides(StageBounds bounds, int slot, boolean second) {
    side(bounds, slot, second, false);
    side(bounds, slot, second, true);
  }

  /**
   * Most neurons that intervals leave unstable are stable, and one row shows it: the side nearer
   * zero.
   */
  private void firstRanges(StageBounds bounds, boolean second, boolean magnitudes) {
    Stage stage = bounds.stage;
    if (!needsRows(second ? stage.yInput : stage.xInput)) {
      return;
    }
    double[] lower = second ? bounds.gbounds.ly : bounds.gbounds.lx;
    double[] upper = second ? bounds.gbounds.uy : bounds.gbounds.ux;
    queue.scoring = false;
    for (int slot : stage.order) {
      asked[slot] = lower[slot] + upper[slot] < 0;
      if (upper[slot] > 0 && (lower[slot] < 0 || magnitudes)) {
        side(bounds, slot, second, asked[slot]);
      }
    }
    queue.flush();
    double usual = 0;
    for (int slot = 0; slot < stage.slots; slot++) {
      usual = Math.max(usual, Math.abs(asked[slot] ? upper[slot] : lower[slot]));
    }
    startRanges(bounds);
    double limit = magnitudes ? 0 : BLOWN_UP * usual;
    for (int slot : stage.order) {
      boolean dead = upper[slot] <= 0 && bounds.dropsNegatives();
      if ((lower[slot] < 0 && upper[slot] > 0)
          || (!dead && Range.magnitude(lower[slot], upper[slot]) > limit)) {
        side(bounds, slot, second, !asked[slot]);
      }
    }
    queue.flush();
  }

  private void differences(StageBounds bounds, boolean all) {
    Gbounds g = bounds.gbounds;
    queue.scoring = false;
    for (int slot : bounds.stage.order) {
      asked[slot] = (all || asked[slot]) && bounds.needsDifference(slot);
      if (asked[slot]) {
        bounds.startMeasuring(slot);
        queue.difference(bounds.stage, slot, g.beta[slot], g.ld, g.ud);
      }
    }
    queue.flush();
  }

  /**
   * Bounds the difference again with beta from the widths, where that could narrow it, and keeps
   * the narrower.
   */
  private void tryRatios(StageBounds bounds) {
    for (int slot : bounds.stage.order) {
      ratio[slot] = asked[slot] ? bounds.promisingRatio(slot) : Double.NaN;
      asked[slot] = ratio[slot] > 0;
      if (asked[slot]) {
        ratioLower[slot] = Double.NEGATIVE_INFINITY;
        ratioUpper[slot] = Double.POSITIVE_INFINITY;
        queue.difference(bounds.stage, slot, ratio[slot], ratioLower, ratioUpper);
      }
    }
    queue.flush();
    for (int slot = 0; slot < bounds.stage.slots; slot++) {
      if (asked[slot]) {
        bounds.offerRatio(slot, ratio[slot], ratioLower[slot], ratioUpper[slot]);
      }
    }
  }
}
