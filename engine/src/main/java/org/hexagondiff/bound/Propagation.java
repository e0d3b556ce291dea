package org.hexagondiff.bound;

import java.util.Arrays;
import org.hexagondiff.bound.forward.ForwardPass;
import org.hexagondiff.bound.op.Layout;
import org.hexagondiff.bound.op.PassState;
import org.hexagondiff.bound.packed.Link;
import org.hexagondiff.bound.rows.Range;
import org.hexagondiff.bound.stage.ActivationBounds;
import org.hexagondiff.bound.stage.FactorBounds;
import org.hexagondiff.bound.stage.Split.Axis;
import org.hexagondiff.bound.stage.Stage;
import org.hexagondiff.bound.stage.StageBounds;
import org.hexagondiff.kernel.linearize.Gbounds;
import org.jspecify.annotations.Nullable;

/**
 * Finds a stage's gbounds, with as few rows as leave its relaxation as tight as all of them would.
 */
final class Propagation {
  /** A difference this much narrower than the neuron's range gives y's range from x's. */
  private static final double NARROW = 0.05;

  /** A stable neuron's far side is left to interval arithmetic until it is this much too large. */
  private static final double BLOWN_UP = 1024;

  /** The square of this relative width, which a curve's remainder has, is lost in rounding. */
  private static final double CONSTANT = 0x1p-18;

  /** A sample is one in {@link #SAMPLED} runs of so many slots, which share a receptive field. */
  private static final int RUN = 8;

  private static final int SAMPLED = 8;

  /** The share by which a sample's hexagons must narrow, for the others to be optimised too. */
  private static final double NEGLIGIBLE = 0.004;

  private final Layout layout;
  final RowQueue queue;

  /** Whether the sizes of stable neurons matter, because some noise grows with them. */
  private final boolean needsMagnitudes;

  private final PassState state;
  private final Requests requests;

  /** The slots that may need rows, in the stage's order. */
  private final int[] open;

  private int openCount;
  private final boolean[] asked;
  private final boolean[] looseX;
  private final boolean[] looseY;
  private final double[] widths;
  private final double[] ratio;
  private final double[] ratioLower;
  private final double[] ratioUpper;

  /** Whether the rows of x and y count towards the inputs' shares. */
  boolean scoring;

  /** Whether a clip leaves only part of the box, over which no interval is exact. */
  boolean clipped;

  Propagation(PassState state, RowQueue queue) {
    this.state = state;
    layout = state.layout;
    requests = queue.requests;
    open = new int[layout.widest];
    needsMagnitudes = layout.spellsOutRounding() || !layout.runtime.isExact();
    this.queue = queue;
    asked = new boolean[layout.widest];
    looseX = new boolean[layout.widest];
    looseY = new boolean[layout.widest];
    widths = new double[2 * layout.widest];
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
    firstRanges(bounds, Axis.X, intervals && needsMagnitudes);
    if (!stage.isTwin()) {
      return true;
    }
    Link link = link(bounds);
    if (link != null && needsRows(stage.yInput) && !link.narrowSecond()) {
      return false;
    }
    // What stays unstable gets rows for both networks, so that the ratio of their widths is exact.
    firstRanges(bounds, Axis.Y, intervals && needsMagnitudes);
    openCount = bounds.listUnstable(open);
    differences(bounds, true);
    tryRatios(bounds);
    return bounds.tighten();
  }

  /** Tightens the gbounds of the slots that are still unstable. */
  boolean again(StageBounds bounds) {
    Stage stage = bounds.stage;
    Arrays.fill(looseX, 0, stage.slots, needsRows(stage.xInput));
    Arrays.fill(looseY, 0, stage.slots, stage.isTwin() && needsRows(stage.yInput));
    return queue.steps > 0 && !stage.kinked ? optimised(bounds) : loose(bounds, true);
  }

  /** Optimises a sample of a curved stage's hexagons, and the others only if those gain by it. */
  private boolean optimised(StageBounds bounds) {
    listSample(bounds, true);
    int sampled = openCount;
    for (int k = 0; k < sampled; k++) {
      int slot = open[k];
      widths[2 * slot] = bounds.gbounds.ux[slot] - bounds.gbounds.lx[slot];
      widths[2 * slot + 1] = bounds.gbounds.ud[slot] - bounds.gbounds.ld[slot];
    }
    if (!tightenListed(bounds, true)) {
      return false;
    }
    double gain = 0;
    for (int k = 0; k < openCount; k++) {
      Gbounds g = bounds.gbounds;
      int slot = open[k];
      gain += narrowing(widths[2 * slot], g.ux[slot] - g.lx[slot]);
      gain += bounds.measured[slot] ? narrowing(widths[2 * slot + 1], g.ud[slot] - g.ld[slot]) : 0;
    }
    listSample(bounds, false);
    return gain < NEGLIGIBLE * sampled || tightenListed(bounds, true);
  }

  private static double narrowing(double before, double after) {
    return after < before ? 1 - after / before : 0;
  }

  /** Lists the open slots that are in the sample, or those that are not. */
  private void listSample(StageBounds bounds, boolean inside) {
    int count = bounds.listUnstable(open);
    openCount = 0;
    for (int k = 0; k < count; k++) {
      if (inside == (k / RUN % SAMPLED == 0)) {
        open[openCount++] = open[k];
      }
    }
  }

  private @Nullable Link link(StageBounds bounds) {
    return bounds instanceof ActivationBounds own ? state.linkAt[own.xTensor] : null;
  }

  private boolean needsRows(int tensor) {
    return !layout.hasExactIntervals(tensor) || scoring || clipped;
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
    openCount = bounds.listUnstable(open);
    if (state.isPoint && !bounds.stage.kinked && !needsMagnitudes) {
      dropConstants(bounds);
    }
    return tightenListed(bounds, allDifferences);
  }

  /** At a single input a range is only rounding, which needs rows once depth has blown it up. */
  private void dropConstants(StageBounds bounds) {
    Gbounds g = bounds.gbounds;
    // A curve may be steep near zero, but a product is not.
    double scale = 0;
    for (int k = 0; k < openCount && bounds instanceof FactorBounds; k++) {
      scale = Math.max(scale, Math.abs(g.lx[open[k]]));
    }
    int kept = 0;
    for (int k = 0; k < openCount; k++) {
      int slot = open[k];
      boolean constant =
          isConstant(g.lx[slot], g.ux[slot], scale) && isConstant(g.ly[slot], g.uy[slot], scale);
      open[kept] = slot;
      kept += constant ? 0 : 1;
    }
    openCount = kept;
  }

  private static boolean isConstant(double lower, double upper, double scale) {
    return upper - lower <= CONSTANT * Math.min(1, Math.max(scale, Math.abs(lower)));
  }

  private boolean tightenListed(StageBounds bounds, boolean allDifferences) {
    requests.ofSlots(bounds, Axis.X, link(bounds));
    for (int k = 0; k < openCount; k++) {
      if (looseX[open[k]] && bounds.xUnstable(open[k])) {
        requests.addBoth(open[k]);
      }
    }
    flushRanges(bounds);
    if (!bounds.stage.isTwin()) {
      return true;
    }
    if (!tightenOpen(bounds)) {
      return false;
    }
    differences(bounds, allDifferences);
    if (!tightenOpen(bounds)) {
      return false;
    }
    requests.ofSlots(bounds, Axis.Y, link(bounds));
    for (int k = 0; k < openCount; k++) {
      if (!follows(bounds, open[k]) && looseY[open[k]] && bounds.yUnstable(open[k])) {
        requests.addBoth(open[k]);
      }
    }
    flushRanges(bounds);
    return requests.count == 0 || tightenOpen(bounds);
  }

  /** Tightens the open hexagons' sides by each other, and drops those that are stable now. */
  private boolean tightenOpen(StageBounds bounds) {
    int kept = 0;
    for (int k = 0; k < openCount; k++) {
      int slot = open[k];
      if (bounds.measured[slot] && !bounds.gbounds.tighten(slot)) {
        return false;
      }
      open[kept] = slot;
      kept += bounds.unstable(slot);
    }
    openCount = kept;
    return true;
  }

  private static boolean follows(StageBounds bounds, int slot) {
    Gbounds g = bounds.gbounds;
    return bounds.measured[slot] && g.ud[slot] - g.ld[slot] < NARROW * (g.uy[slot] - g.ly[slot]);
  }

  /** Bounds every neuron of a tensor whose size decides a rounding's noise. */
  void magnitudes(int tensor, Range range) {
    requests.ofNeurons(tensor, range.lower, range.upper);
    for (int j = 0; !layout.hasExactIntervals(tensor) && j < range.lower.length; j++) {
      if (range.lower[j] < range.upper[j] && state.needed.has(tensor, j)) {
        requests.addBoth(j);
      }
    }
    queue.flush();
  }

  /** Bounds the first {@code count} of some neurons of a tensor. */
  void neurons(int tensor, Range range, int[] neurons, int count) {
    requests.ofNeurons(tensor, range.lower, range.upper);
    for (int k = 0; k < count; k++) {
      requests.addBoth(neurons[k]);
    }
    queue.flush();
  }

  private void flushRanges(StageBounds bounds) {
    if (scoring) {
      queue.flushAndScore(bounds.stage.kinked);
    } else {
      queue.flush();
    }
  }

  /**
   * Most neurons that intervals leave unstable are stable, and one row shows it: the side nearer
   * zero.
   */
  private void firstRanges(StageBounds bounds, Axis axis, boolean magnitudes) {
    boolean second = axis == Axis.Y;
    Stage stage = bounds.stage;
    if (!needsRows(second ? stage.yInput : stage.xInput)) {
      return;
    }
    double[] lower = second ? bounds.gbounds.ly : bounds.gbounds.lx;
    double[] upper = second ? bounds.gbounds.uy : bounds.gbounds.ux;
    requests.ofSlots(bounds, axis, link(bounds));
    for (int slot : bounds.needed) {
      asked[slot] = lower[slot] + upper[slot] < 0;
      if (upper[slot] > 0 && (lower[slot] < 0 || magnitudes)) {
        requests.add(slot, asked[slot]);
      }
    }
    queue.flush();
    double usual = 0;
    for (int slot : bounds.needed) {
      usual = Math.max(usual, Math.abs(asked[slot] ? upper[slot] : lower[slot]));
    }
    requests.ofSlots(bounds, axis, link(bounds));
    double limit = magnitudes ? 0 : BLOWN_UP * usual;
    for (int slot : bounds.needed) {
      boolean dead = upper[slot] <= 0 && bounds.dropsNegatives();
      if ((lower[slot] < 0 && upper[slot] > 0)
          || (!dead && Range.magnitude(lower[slot], upper[slot]) > limit)) {
        requests.add(slot, !asked[slot]);
      }
    }
    flushRanges(bounds);
  }

  private void differences(StageBounds bounds, boolean all) {
    requests.ofSlots(bounds, Axis.DIFFERENCE, link(bounds));
    for (int k = 0; k < openCount; k++) {
      int slot = open[k];
      if ((all || asked[slot]) && bounds.stage.paired(slot)) {
        bounds.startMeasuring(slot);
        requests.addBoth(slot);
      }
    }
    queue.flush();
  }

  /**
   * Bounds the difference again with beta from the widths, where that could narrow it, and keeps
   * the narrower.
   */
  private void tryRatios(StageBounds bounds) {
    requests.ofDifferences(bounds.stage, ratio, ratioLower, ratioUpper);
    for (int k = 0; k < openCount; k++) {
      int slot = open[k];
      ratio[slot] = bounds.stage.paired(slot) ? bounds.promisingRatio(slot) : Double.NaN;
      if (ratio[slot] > 0) {
        ratioLower[slot] = Double.NEGATIVE_INFINITY;
        ratioUpper[slot] = Double.POSITIVE_INFINITY;
        requests.addBoth(slot);
      }
    }
    queue.flush();
    for (int k = 0; k < openCount; k++) {
      int slot = open[k];
      if (ratio[slot] > 0) {
        bounds.offerRatio(slot, ratio[slot], ratioLower[slot], ratioUpper[slot]);
      }
    }
  }
}
