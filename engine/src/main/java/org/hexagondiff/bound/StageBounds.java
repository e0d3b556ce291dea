package org.hexagondiff.bound;

import java.util.Arrays;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.kernel.hexagon.Hexagons;
import org.hexagondiff.relax.Dbounds;
import org.hexagondiff.relax.Gbounds;
import org.hexagondiff.relax.Relaxation;
import org.hexagondiff.relax.Relaxations;

/** One stage's gbounds and dbounds in the subproblem at hand. */
final class StageBounds {
  /** A neuron that passes its input on: rows go through it untouched. */
  static final byte IDENTITY = 0;

  /** A dead neuron: rows drop it. */
  static final byte ZERO = 1;

  /** A neuron that needs its lines. */
  static final byte BENT = 2;

  static final int NO_RECORD = -1;

  final Stage stage;
  final Gbounds gbounds;
  final Dbounds dbounds;
  final Relaxation relaxation;

  /** Whether each slot's difference comes from rows, and not just from the two ranges. */
  final boolean[] measured;

  /** The shape of each neuron of the first layer, and of the second. */
  final byte[] xShape;

  final byte[] yShape;

  /** The slots that have a bent neuron. */
  final int[] bent;

  int bentCount;

  /** Where each bent slot's record is in {@link #table}. */
  final int[] record;

  /** The dbounds of the bent slots as {@link Hexagons} reads them. */
  final double[] table;

  /** Scratch for {@link #listReached}. */
  final int[] reached;

  /** Counts linearizations, so that what is derived from one can tell that it is stale. */
  long version;

  private final boolean rectifier;
  private final byte shapeBelowZero;
  private final DboundTable records;

  StageBounds(Stage stage, double gamma) {
    this.stage = stage;
    gbounds = new Gbounds(stage.slots);
    dbounds = new Dbounds(stage.slots);
    relaxation = Relaxations.of(stage.activation, stage.slots);
    measured = new boolean[stage.slots];
    xShape = new byte[stage.xSize];
    yShape = new byte[stage.ySlot.length];
    bent = new int[stage.slots];
    record = new int[stage.slots];
    reached = new int[stage.slots];
    table = new double[stage.slots * Hexagons.RECORD];
    rectifier = stage.isRectifier();
    shapeBelowZero = stage.activation instanceof Rectifier r && r.leak() == 0 ? ZERO : BENT;
    records = new DboundTable(this, gamma);
  }

  /** Forgets everything, for a box that has no parent. A missing neuron keeps the range [0, 0]. */
  void reset() {
    Arrays.fill(gbounds.lx, 0, stage.xSize, Double.NEGATIVE_INFINITY);
    Arrays.fill(gbounds.ux, 0, stage.xSize, Double.POSITIVE_INFINITY);
    for (int slot : stage.ySlot) {
      gbounds.ly[slot] = Double.NEGATIVE_INFINITY;
      gbounds.uy[slot] = Double.POSITIVE_INFINITY;
    }
    Arrays.fill(gbounds.beta, 1);
    Arrays.fill(measured, false);
  }

  /** Whether a range leaves a gap between the activation and its lines. */
  boolean unstable(double lower, double upper) {
    return rectifier ? lower < 0 && upper > 0 : lower < upper;
  }

  boolean dropsNegatives() {
    return shapeBelowZero == ZERO;
  }

  boolean xUnstable(int slot) {
    return unstable(gbounds.lx[slot], gbounds.ux[slot]);
  }

  boolean yUnstable(int slot) {
    return unstable(gbounds.ly[slot], gbounds.uy[slot]);
  }

  /**
   * Cuts the gbounds down to the ranges of the stage's inputs, and returns false if one is empty.
   */
  boolean intersect(Range[] ranges) {
    boolean possible = true;
    Range x = ranges[stage.xInput];
    for (int slot = 0; slot < stage.xSize; slot++) {
      possible &= intersect(gbounds.lx, gbounds.ux, slot, x, slot);
    }
    for (int neuron = 0; neuron < stage.ySlot.length; neuron++) {
      possible &=
          intersect(gbounds.ly, gbounds.uy, stage.ySlot[neuron], ranges[stage.yInput], neuron);
    }
    return possible && tighten();
  }

  private static boolean intersect(
      double[] lower, double[] upper, int slot, Range range, int neuron) {
    double low = range.lower[neuron] > lower[slot] ? range.lower[neuron] : lower[slot];
    double high = range.upper[neuron] < upper[slot] ? range.upper[neuron] : upper[slot];
    lower[slot] = low;
    upper[slot] = high;
    return low <= high;
  }

  /** Tightens each hexagon's sides by each other, and returns false if one is empty. */
  boolean tighten() {
    for (int slot = 0; stage.isTwin() && slot < stage.xSize; slot++) {
      if (measured[slot] && !gbounds.tighten(slot)) {
        return false;
      }
    }
    return true;
  }

  /**
   * Turns the gbounds into dbounds and the outputs' ranges; returns false if a hexagon is empty.
   */
  boolean linearize(Range[] ranges) {
    version++;
    if (!classify()) {
      return false;
    }
    if (stage.isTwin()) {
      relaxation.linearize(gbounds, dbounds);
    } else {
      relaxation.lines(gbounds.lx, gbounds.ux, dbounds.first());
    }
    for (int k = 0; k < bentCount; k++) {
      records.write(bent[k], k * Hexagons.RECORD);
    }
    System.arraycopy(gbounds.lx, 0, ranges[stage.xInput].lower, 0, stage.xSize);
    System.arraycopy(gbounds.ux, 0, ranges[stage.xInput].upper, 0, stage.xSize);
    System.arraycopy(dbounds.first().least, 0, ranges[stage.xTensor].lower, 0, stage.xSize);
    System.arraycopy(dbounds.first().most, 0, ranges[stage.xTensor].upper, 0, stage.xSize);
    for (int neuron = 0; neuron < stage.ySlot.length; neuron++) {
      int slot = stage.ySlot[neuron];
      ranges[stage.yInput].lower[neuron] = gbounds.ly[slot];
      ranges[stage.yInput].upper[neuron] = gbounds.uy[slot];
      ranges[stage.yTensor].lower[neuron] = dbounds.second().least[slot];
      ranges[stage.yTensor].upper[neuron] = dbounds.second().most[slot];
    }
    return true;
  }

  private boolean classify() {
    Gbounds g = gbounds;
    bentCount = 0;
    for (int slot = 0; slot < stage.slots; slot++) {
      if (g.lx[slot] > g.ux[slot] || g.ly[slot] > g.uy[slot]) {
        return false;
      }
      boolean isBent = false;
      if (slot < stage.xSize) {
        xShape[slot] = shape(g.lx[slot], g.ux[slot]);
        isBent = xShape[slot] == BENT;
      }
      int neuron = stage.yNeuron[slot];
      if (neuron != Stage.NONE) {
        yShape[neuron] = shape(g.ly[slot], g.uy[slot]);
        isBent |= yShape[neuron] == BENT;
      }
      record[slot] = isBent ? bentCount * Hexagons.RECORD : NO_RECORD;
      if (isBent) {
        bent[bentCount++] = slot;
        // Only bent slots have their planes read, so the others may keep a stale difference.
        if (stage.isTwin() && !measured[slot]) {
          forgetDifference(slot);
          if (!g.tighten(slot)) {
            return false;
          }
        }
      }
    }
    return true;
  }

  void forgetDifference(int slot) {
    gbounds.ld[slot] = Double.NEGATIVE_INFINITY;
    gbounds.ud[slot] = Double.POSITIVE_INFINITY;
  }

  private byte shape(double lower, double upper) {
    if (!rectifier) {
      return BENT;
    }
    return upper <= 0 ? shapeBelowZero : lower >= 0 ? IDENTITY : BENT;
  }

  /** The strip on a slot's first neuron, unless that is missing or dead. */
  int xStrip(Strips strips, int slot) {
    return slot < stage.xSize && xShape[slot] != ZERO
        ? strips.at[stage.xTensor][slot]
        : Strips.ABSENT;
  }

  int yStrip(Strips strips, int slot) {
    int neuron = stage.yNeuron[slot];
    return neuron != Stage.NONE && yShape[neuron] != ZERO
        ? strips.at[stage.yTensor][neuron]
        : Strips.ABSENT;
  }

  /** Lists in {@link #reached} the bent slots that have a strip, and returns their number. */
  int listReached(Strips strips) {
    int count = 0;
    for (int k = 0; k < strips.counts[stage.xTensor]; k++) {
      int slot = strips.neurons[stage.xTensor][k];
      if (record[slot] != NO_RECORD) {
        reached[count++] = slot;
      }
    }
    for (int k = 0; stage.isTwin() && k < strips.counts[stage.yTensor]; k++) {
      int slot = stage.ySlot[strips.neurons[stage.yTensor][k]];
      if (record[slot] != NO_RECORD
          && (slot >= stage.xSize || strips.at[stage.xTensor][slot] == Strips.ABSENT)) {
        reached[count++] = slot;
      }
    }
    return count;
  }

  DboundTable records() {
    return records;
  }
}
