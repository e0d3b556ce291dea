package org.hexagondiff.bound.stage;

import org.hexagondiff.bound.rows.Range;
import org.hexagondiff.bound.rows.Strips;
import org.hexagondiff.graph.Activation;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.kernel.hexagon.Hexagons;
import org.hexagondiff.kernel.linearize.Gbounds;
import org.hexagondiff.kernel.linearize.Lines;
import org.hexagondiff.relax.Dbounds;
import org.hexagondiff.relax.Relaxation;
import org.hexagondiff.relax.Relaxations;

/** The gbounds and dbounds of an activation, or of two twins, in the subproblem at hand. */
public final class ActivationBounds extends StageBounds {
  /** A neuron that passes its input on: rows go through it untouched. */
  public static final byte IDENTITY = 0;

  /** A dead neuron: rows drop it. */
  public static final byte ZERO = 1;

  /** A neuron that needs its lines. */
  static final byte RELAXED = 2;

  private static final int NO_RECORD = -1;

  /** A wary lower line rises only if so many times more of the range is on than off. */
  private static final double MOSTLY_ON = 2;

  public final Activation activation;

  /** The tensors of the layer and of its twin, or {@link Stage#NONE}. */
  public final int xTensor;

  public final int yTensor;
  public final Dbounds dbounds;
  final Relaxation relaxation;

  /** The shape of each neuron of the first layer, and of the second. */
  public final byte[] xShape;

  public final byte[] yShape;

  /** Where each relaxed slot's record is in {@link #table}. */
  public final int[] record;

  /** The dbounds of the relaxed slots as {@link Hexagons} reads them. */
  final double[] table;

  /** The linearization that the table was last written for. */
  private volatile long written;

  /** Counts linearizations, so that what is derived from one can tell that it is stale. */
  public long version;

  /** The shape of a range: at 1 if it reaches below zero, plus 2 if it reaches above. */
  private final byte[] shapes;

  private final DboundTable records;

  public ActivationBounds(Stage stage, Activation activation, int tensor, double gamma) {
    super(stage);
    this.activation = activation;
    xTensor = tensor;
    yTensor = stage.isTwin() ? tensor + 1 : Stage.NONE;
    dbounds = new Dbounds(stage.slots);
    relaxation = Relaxations.of(activation, stage.slots);
    xShape = new byte[stage.xSize];
    yShape = new byte[stage.ySlot.length];
    record = new int[stage.slots];
    table = new double[stage.slots * Hexagons.RECORD];
    byte below = activation instanceof Rectifier r && r.leak() == 0 ? ZERO : RELAXED;
    shapes = new byte[] {below, below, stage.kinked ? IDENTITY : RELAXED, RELAXED};
    records = new DboundTable(this, gamma);
  }

  @Override
  public boolean dropsNegatives() {
    return shapes[0] == ZERO;
  }

  /**
   * Turns the gbounds into dbounds and the outputs' ranges; returns false if a hexagon is empty.
   */
  public boolean linearize(Range[] ranges) {
    version++;
    if (!classify()) {
      return false;
    }
    if (stage.isTwin()) {
      relaxation.linearize(gbounds, dbounds);
    } else {
      relaxation.lines(gbounds.lx, gbounds.ux, dbounds.first());
    }
    for (int k = 0; k < relaxedCount && isWary(); k++) {
      flatten(dbounds.first(), relaxed[k], gbounds.lx, gbounds.ux);
      flatten(dbounds.second(), relaxed[k], gbounds.ly, gbounds.uy);
    }
    narrow(ranges);
    System.arraycopy(dbounds.first().least, 0, ranges[xTensor].lower, 0, stage.xSize);
    System.arraycopy(dbounds.first().most, 0, ranges[xTensor].upper, 0, stage.xSize);
    for (int neuron = 0; neuron < stage.ySlot.length; neuron++) {
      int slot = stage.ySlot[neuron];
      ranges[yTensor].lower[neuron] = dbounds.second().least[slot];
      ranges[yTensor].upper[neuron] = dbounds.second().most[slot];
    }
    return true;
  }

  /** The table is written when a row first needs it, since packed rows have their own. */
  double[] table() {
    if (written != version) {
      write();
    }
    return table;
  }

  private synchronized void write() {
    for (int k = 0; k < relaxedCount && written != version; k++) {
      records.write(relaxed[k], k * Hexagons.RECORD);
    }
    written = version;
  }

  /** Whether rows take {@link #wary} lines and planes, which only a ReLU has. */
  public boolean isWary() {
    return wary && dropsNegatives();
  }

  /** Zero is a lower line of any ReLU, and passes on nothing of what a row has lost before. */
  private static void flatten(Lines lines, int slot, double[] lower, double[] upper) {
    lines.lowerSlope[slot] *= 1 - negative(upper[slot] + MOSTLY_ON * lower[slot]);
  }

  private boolean classify() {
    Gbounds g = gbounds;
    int count = 0;
    for (int slot = 0; slot < stage.slots; slot++) {
      if (g.lx[slot] > g.ux[slot] || g.ly[slot] > g.uy[slot]) {
        return false;
      }
      int both = 0;
      if (slot < stage.xSize) {
        xShape[slot] = shape(g.lx[slot], g.ux[slot]);
        both = xShape[slot];
      }
      int neuron = stage.yNeuron[slot];
      if (neuron != Stage.NONE) {
        yShape[neuron] = shape(g.ly[slot], g.uy[slot]);
        both |= yShape[neuron];
      }
      // Phases come at random, so this writes always and counts without a branch.
      record[slot] = NO_RECORD;
      relaxed[count] = slot;
      count += both / RELAXED;
    }
    relaxedCount = count;
    for (int k = 0; k < count; k++) {
      record[relaxed[k]] = k * Hexagons.RECORD;
      // Only relaxed slots have their planes read, so the others may keep a stale difference.
      if (!implyDifference(relaxed[k])) {
        return false;
      }
    }
    return true;
  }

  private byte shape(double lower, double upper) {
    return shapes[2 * negative(-upper) + negative(lower)];
  }

  /** The strip on a slot's first neuron, unless that is missing or dead. */
  public int xStrip(Strips strips, int slot) {
    return slot < stage.xSize && xShape[slot] != ZERO ? strips.at[xTensor][slot] : Strips.ABSENT;
  }

  public int yStrip(Strips strips, int slot) {
    int neuron = stage.yNeuron[slot];
    return neuron != Stage.NONE && yShape[neuron] != ZERO
        ? strips.at[yTensor][neuron]
        : Strips.ABSENT;
  }

  /** Lists in {@code reached} the relaxed slots that have a strip, and returns their number. */
  public int listReached(Strips strips, int[] reached) {
    int count = 0;
    for (int k = 0; k < strips.counts[xTensor]; k++) {
      int slot = strips.neurons[xTensor][k];
      if (record[slot] != NO_RECORD) {
        reached[count++] = slot;
      }
    }
    for (int k = 0; stage.isTwin() && k < strips.counts[yTensor]; k++) {
      int slot = stage.ySlot[strips.neurons[yTensor][k]];
      if (record[slot] != NO_RECORD
          && (slot >= stage.xSize || strips.at[xTensor][slot] == Strips.ABSENT)) {
        reached[count++] = slot;
      }
    }
    return count;
  }

  public DboundTable records() {
    return records;
  }
}
