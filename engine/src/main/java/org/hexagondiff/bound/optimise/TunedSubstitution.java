package org.hexagondiff.bound.optimise;

import static org.hexagondiff.bound.optimise.Cell.PARAMETERS;
import static org.hexagondiff.bound.stage.DboundTable.CHOICES;
import static org.hexagondiff.bound.stage.DboundTable.LINE_CHOICES;
import static org.hexagondiff.bound.stage.DboundTable.PLANE_CHOICES;
import static org.hexagondiff.bound.stage.DboundTable.X_CHOICES;
import static org.hexagondiff.bound.stage.DboundTable.Y_CHOICES;

import java.util.Arrays;
import java.util.List;
import org.hexagondiff.bound.op.PassState;
import org.hexagondiff.bound.rows.Objective;
import org.hexagondiff.bound.rows.Strips;
import org.hexagondiff.bound.stage.ActivationBounds;
import org.hexagondiff.bound.stage.ProductSlopes;
import org.hexagondiff.bound.stage.Substitution;
import org.hexagondiff.kernel.hexagon.Hexagons;

/**
 * The hexagon step with free choices for each row. An <em>entry</em> is a relaxed slot that the
 * block has reached, and it has one {@link Cell} for each row.
 */
final class TunedSubstitution implements Substitution {
  final Cell cell = new Cell();

  /** Each stage's entries. */
  final int[] from;

  final int[] to;

  private final List<ActivationBounds> activations;
  private final TunedProductSlopes productSlopes;
  private final int[] reached;
  private final int[] entrySlot;
  private final int[] entryOfSlot;

  /** Per stage, the choices of its relaxed slots, and the linearization that each was made from. */
  private final double[][] choices;

  private final long[][] choicesVersion;

  private int rows;
  private int entries;
  private Tuning warm = Tuning.COLD;

  TunedSubstitution(PassState state, Adam adam) {
    productSlopes = new TunedProductSlopes(state.ranges.length, adam);
    activations = state.activations;
    reached = new int[state.layout.widest];
    int stages = state.stages.length;
    from = new int[stages];
    to = new int[stages];
    entrySlot = new int[state.layout.slots()];
    entryOfSlot = new int[state.layout.slots()];
    choices = new double[stages][0];
    choicesVersion = new long[stages][0];
  }

  /** Starts a block from the cheap pass's choices, or from {@code warm} where that has any. */
  void start(int rows, Tuning warm) {
    this.rows = rows;
    this.warm = warm;
    entries = 0;
    productSlopes.start(rows);
    Arrays.fill(from, -1);
    Arrays.fill(to, -1);
    for (int k = 0; k < warm.slots.length; k++) {
      entryOfSlot[warm.slots[k]] = k;
    }
  }

  @Override
  public ProductSlopes productSlopes() {
    return productSlopes;
  }

  int entries() {
    return entries;
  }

  /** Puts {@link #cell} on the first row of an entry, and returns the entry's slot. */
  int turnTo(ActivationBounds bounds, int entry) {
    int slot = entrySlot[entry];
    cell.start = entry * rows * Cell.SIZE;
    cell.table = choices[bounds.stage.index];
    cell.at = bounds.record[slot] / Hexagons.RECORD * CHOICES;
    cell.alpha = bounds.gbounds.beta[slot];
    return slot;
  }

  @Override
  public void substitute(ActivationBounds bounds, Strips strips, double[] constants) {
    int stage = bounds.stage.index;
    if (from[stage] < 0) {
      enter(bounds, strips);
    }
    double[] data = strips.data;
    for (int entry = from[stage]; entry < to[stage]; entry++) {
      int slot = turnTo(bounds, entry);
      int x = bounds.xStrip(strips, slot);
      int y = bounds.yStrip(strips, slot);
      for (int row = 0; row < rows; row++, cell.start += Cell.SIZE) {
        double a = x == Strips.ABSENT ? 0 : data[x + row];
        double b = y == Strips.ABSENT ? 0 : data[y + row];
        cell.state[cell.start + Cell.A] = a;
        cell.state[cell.start + Cell.B] = b;
        cell.choosePlane(a, b);
        double t = cell.t;
        a += cell.alpha * t;
        b -= t;
        cell.chooseLines(a > 0, b > 0);
        if (x != Strips.ABSENT) {
          data[x + row] = t * cell.planeX + a * cell.xSlope;
        }
        if (y != Strips.ABSENT) {
          data[y + row] = t * cell.planeY + b * cell.ySlope;
        }
        constants[row] += t * cell.planeIntercept + a * cell.xIntercept + b * cell.yIntercept;
      }
    }
  }

  /** Makes the entries of a stage. Later sweeps of the block reach exactly the same slots. */
  private void enter(ActivationBounds bounds, Strips strips) {
    int stage = bounds.stage.index;
    int count = bounds.listReached(strips, reached);
    if (choicesVersion[stage].length < bounds.relaxedCount) {
      int room = Math.min(bounds.stage.slots, 2 * bounds.relaxedCount);
      choices[stage] = new double[room * CHOICES];
      choicesVersion[stage] = new long[room];
    }
    long needed = (long) (entries + count) * rows * Cell.SIZE;
    if (needed > cell.state.length) {
      cell.state =
          Arrays.copyOf(cell.state, (int) Math.min(Integer.MAX_VALUE, needed + needed / 2));
    }
    from[stage] = entries;
    for (int k = 0; k < count; k++) {
      entrySlot[entries] = reached[k];
      int slot = turnTo(bounds, entries++);
      if (choicesVersion[stage][cell.at / CHOICES] != bounds.version) {
        choicesVersion[stage][cell.at / CHOICES] = bounds.version;
        bounds.records().choices(slot, cell.table, cell.at);
      }
      initialise(bounds, slot);
    }
    to[stage] = entries;
  }

  private void initialise(ActivationBounds bounds, int slot) {
    double[] state = cell.state;
    for (int side = 0; side < 2; side++) {
      boolean above = side == 1;
      double xLine = cell.table[cell.lines(X_CHOICES, above) + LINE_CHOICES - 1];
      double yLine = cell.table[cell.lines(Y_CHOICES, above) + LINE_CHOICES - 1];
      double plane = cell.table[cell.planes(above) + PLANE_CHOICES - 1];
      double share = bounds.records().usesPlane(slot, above) ? 1 : 0;
      Adam.initialise(state, cell.parameter(Cell.X_LINE, above), xLine);
      Adam.initialise(state, cell.parameter(Cell.Y_LINE, above), yLine);
      Adam.initialise(state, cell.parameter(Cell.PLANE, above), plane);
      Adam.initialise(state, cell.parameter(Cell.SHARE, above), share);
    }
    int saved = entryOfSlot[bounds.stage.firstSlot + slot];
    boolean inherited =
        saved < warm.slots.length && warm.slots[saved] == bounds.stage.firstSlot + slot;
    // A split may have made the lines exact, and then the parent's share of t only does harm.
    boolean alike =
        !bounds.stage.paired(slot) || (bounds.xUnstable(slot) && bounds.yUnstable(slot));
    for (int p = 0; inherited && alike && p < PARAMETERS; p++) {
      state[cell.start + p * Adam.PARAMETER] = warm.parameters[saved * PARAMETERS + p];
    }
    for (int row = 1; row < rows; row++) {
      System.arraycopy(state, cell.start, state, cell.start + row * Cell.SIZE, Cell.SIZE);
    }
  }

  Tuning save(Objective objective, int row, double[] multipliers) {
    int[] slots = new int[entries];
    float[] parameters = new float[entries * PARAMETERS];
    for (ActivationBounds bounds : activations) {
      for (int entry = from[bounds.stage.index]; entry < to[bounds.stage.index]; entry++) {
        slots[entry] = bounds.stage.firstSlot + entrySlot[entry];
        int start = (entry * rows + row) * Cell.SIZE;
        for (int p = 0; p < PARAMETERS; p++) {
          parameters[entry * PARAMETERS + p] = (float) cell.state[start + p * Adam.PARAMETER];
        }
      }
    }
    return new Tuning(objective, slots, parameters, multipliers);
  }
}
