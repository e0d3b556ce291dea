package org.hexagondiff.bound;

import static org.hexagondiff.bound.Records.CHOICES;
import static org.hexagondiff.bound.Records.D_CHOICES;
import static org.hexagondiff.bound.Records.LINE_CHOICES;
import static org.hexagondiff.bound.Records.PLANE_CHOICES;
import static org.hexagondiff.bound.Records.X_CHOICES;
import static org.hexagondiff.bound.Records.Y_CHOICES;

import java.util.Arrays;
import org.hexagondiff.relax.Gbounds;

/**
 * The hexagon step with free choices for each row: a blend of three lines for each neuron and of
 * three planes, and the share of {@code t} that is taken. Every choice within the limits is sound.
 * An <em>entry</em> is a bent slot that the block has reached, and a <em>cell</em> is one row of
 * it.
 */
final class TunedSubstitution implements Rows.Substitution {
  /** The lower and the upper choice of each: x's line, y's line, the plane, and the share of t. */
  static final int PARAMETERS = 8;

  private static final int X_LINE = 0;
  private static final int Y_LINE = 2 * Adam.PARAMETER;
  private static final int PLANE = 4 * Adam.PARAMETER;
  private static final int SHARE = 6 * Adam.PARAMETER;

  /**
   * A cell also keeps the row's two coefficients, and running means of where the bound is attained.
   */
  private static final int A = PARAMETERS * Adam.PARAMETER;

  private static final int B = A + 1;
  private static final int MEAN_X = A + 2;
  private static final int MEAN_Y = A + 3;
  private static final int CELL = A + 4;

  private static final double MEAN_RATE = Tune.AVG;

  private final StageBounds[] stages;
  private final Adam adam;
  private final int[] from;
  private final int[] to;
  private final int[] entrySlot;
  private final int[] entryOfSlot;

  /** Per stage, the choices of its bent slots, and the linearization that each was made from. */
  private final double[][] choices;

  private final long[][] choicesVersion;
  private double[] cells = new double[0];
  private int rows;
  private int entries;
  private int forwardPasses;
  private Tuning warm = COLD;

  /** The last cell substituted: its t, and the blended lines and plane. */
  private double t;

  private double xSlope;
  private double xIntercept;
  private double ySlope;
  private double yIntercept;
  private double planeX;
  private double planeY;
  private double planeIntercept;

  static final Tuning COLD =
      new Tuning(new Objective(new Form(0, 0)), new int[0], new float[0], new double[0]);

  TunedSubstitution(Plan plan, StageBounds[] stages, Adam adam) {
    this.stages = stages;
    this.adam = adam;
    from = new int[stages.length];
    to = new int[stages.length];
    entrySlot = new int[plan.slots];
    entryOfSlot = new int[plan.slots];
    choices = new double[stages.length][0];
    choicesVersion = new long[stages.length][0];
  }

  /** Starts a block from the cheap pass's choices, or from {@code warm} where that has any. */
  void start(int rows, Tuning warm) {
    this.rows = rows;
    this.warm = warm;
    entries = 0;
    forwardPasses = 0;
    Arrays.fill(from, -1);
    Arrays.fill(to, -1);
    for (int k = 0; k < warm.slots.length; k++) {
      entryOfSlot[warm.slots[k]] = k;
    }
  }

  int entries() {
    return entries;
  }

  @Override
  public void substitute(StageBounds bounds, Strips strips, double[] constants) {
    int stage = bounds.stage.index;
    if (from[stage] < 0) {
      enter(bounds, strips);
    }
    double[] data = strips.data;
    for (int entry = from[stage]; entry < to[stage]; entry++) {
      int slot = entrySlot[entry];
      int x = bounds.xStrip(strips, slot);
      int y = bounds.yStrip(strips, slot);
      int at = choicesAt(bounds, slot);
      double alpha = bounds.gbounds.beta[slot];
      for (int row = 0; row < rows; row++) {
        int cell = (entry * rows + row) * CELL;
        double a = x == Strips.ABSENT ? 0 : data[x + row];
        double b = y == Strips.ABSENT ? 0 : data[y + row];
        cells[cell + A] = a;
        cells[cell + B] = b;
        choosePlane(choices[stage], at, cell, a, b, alpha);
        a += alpha * t;
        b -= t;
        chooseLines(choices[stage], at, cell, a > 0, b > 0);
        if (x != Strips.ABSENT) {
          data[x + row] = t * planeX + a * xSlope;
        }
        if (y != Strips.ABSENT) {
          data[y + row] = t * planeY + b * ySlope;
        }
        constants[row] += t * planeIntercept + a * xIntercept + b * yIntercept;
      }
    }
  }

  private static double fullT(double a, double b, double alpha) {
    double cancelling = -a / alpha;
    return cancelling * b > 0 ? (Math.abs(cancelling) < Math.abs(b) ? cancelling : b) : 0;
  }

  private void choosePlane(double[] table, int at, int cell, double a, double b, double alpha) {
    int side = b > 0 ? 1 : 0;
    t = fullT(a, b, alpha) * cells[cell + SHARE + side * Adam.PARAMETER];
    double position = cells[cell + PLANE + side * Adam.PARAMETER];
    int middle = at + D_CHOICES + side * PLANE_CHOICES + 3;
    int outer = position < 0 ? middle - 3 : middle + 3;
    double weight = Math.abs(position);
    planeX = blend(table, middle, outer, weight);
    planeY = blend(table, middle + 1, outer + 1, weight);
    planeIntercept = blend(table, middle + 2, outer + 2, weight);
  }

  private void chooseLines(double[] table, int at, int cell, boolean xAbove, boolean yAbove) {
    double position = cells[cell + X_LINE + (xAbove ? Adam.PARAMETER : 0)];
    int middle = at + X_CHOICES + (xAbove ? LINE_CHOICES : 0) + 2;
    int outer = position < 0 ? middle - 2 : middle + 2;
    xSlope = blend(table, middle, outer, Math.abs(position));
    xIntercept = blend(table, middle + 1, outer + 1, Math.abs(position));
    position = cells[cell + Y_LINE + (yAbove ? Adam.PARAMETER : 0)];
    middle = at + Y_CHOICES + (yAbove ? LINE_CHOICES : 0) + 2;
    outer = position < 0 ? middle - 2 : middle + 2;
    ySlope = blend(table, middle, outer, Math.abs(position));
    yIntercept = blend(table, middle + 1, outer + 1, Math.abs(position));
  }

  private static double blend(double[] table, int middle, int outer, double weight) {
    return table[middle] + weight * (table[outer] - table[middle]);
  }

  private static int choicesAt(StageBounds bounds, int slot) {
    return bounds.record[slot] / org.hexagondiff.kernel.Hexagons.RECORD * CHOICES;
  }

  /** Makes the entries of a stage. Later sweeps of the block reach exactly the same slots. */
  private void enter(StageBounds bounds, Strips strips) {
    int stage = bounds.stage.index;
    int count = bounds.listReached(strips);
    if (choicesVersion[stage].length < bounds.bentCount) {
      int room = Math.min(bounds.stage.slots, 2 * bounds.bentCount);
      choices[stage] = new double[room * CHOICES];
      choicesVersion[stage] = new long[room];
    }
    long needed = (long) (entries + count) * rows * CELL;
    if (needed > cells.length) {
      cells = Arrays.copyOf(cells, (int) Math.min(Integer.MAX_VALUE, needed + needed / 2));
    }
    from[stage] = entries;
    for (int k = 0; k < count; k++) {
      int slot = bounds.reached[k];
      int at = choicesAt(bounds, slot);
      if (choicesVersion[stage][at / CHOICES] != bounds.version) {
        choicesVersion[stage][at / CHOICES] = bounds.version;
        bounds.records().choices(slot, choices[stage], at);
      }
      initialise(bounds, slot, at, entries * rows * CELL);
      entrySlot[entries++] = slot;
    }
    to[stage] = entries;
  }

  private void initialise(StageBounds bounds, int slot, int at, int cell) {
    double[] table = choices[bounds.stage.index];
    for (int side = 0; side < 2; side++) {
      int parameter = cell + side * Adam.PARAMETER;
      int line = at + side * LINE_CHOICES + LINE_CHOICES - 1;
      Adam.initialise(cells, parameter + X_LINE, table[line + X_CHOICES]);
      Adam.initialise(cells, parameter + Y_LINE, table[line + Y_CHOICES]);
      Adam.initialise(
          cells,
          parameter + PLANE,
          table[at + D_CHOICES + side * PLANE_CHOICES + PLANE_CHOICES - 1]);
      Adam.initialise(
          cells, parameter + SHARE, bounds.records().usesPlane(slot, side == 1) ? 1 : 0);
    }
    int saved = entryOfSlot[bounds.stage.firstSlot + slot];
    if (saved < warm.slots.length && warm.slots[saved] == bounds.stage.firstSlot + slot) {
      // A split may have made the lines exact, and then the parent's share of t only does harm.
      int kept =
          bounds.xUnstable(slot) && bounds.yUnstable(slot) || !bounds.stage.paired(slot)
              ? PARAMETERS
              : 0;
      for (int p = 0; p < kept; p++) {
        cells[cell + p * Adam.PARAMETER] = warm.parameters[saved * PARAMETERS + p];
      }
    }
    for (int row = 1; row < rows; row++) {
      System.arraycopy(cells, cell, cells, cell + row * CELL, CELL);
    }
  }

  Tuning save(Objective objective, int row, double[] multipliers) {
    int[] slots = new int[entries];
    float[] parameters = new float[entries * PARAMETERS];
    for (StageBounds bounds : stages) {
      for (int entry = from[bounds.stage.index]; entry < to[bounds.stage.index]; entry++) {
        slots[entry] = bounds.stage.firstSlot + entrySlot[entry];
        for (int p = 0; p < PARAMETERS; p++) {
          parameters[entry * PARAMETERS + p] =
              (float) cells[(entry * rows + row) * CELL + p * Adam.PARAMETER];
        }
      }
    }
    return new Tuning(objective, slots, parameters, multipliers);
  }

  /** Ends a forward pass. */
  void passed() {
    forwardPasses++;
  }

  /**
   * Takes the point where each row attains its bound through a stage's bent slots, and moves their
   * parameters downhill. The value of a neuron is the bound's derivative by its coefficient.
   */
  void forward(StageBounds bounds, Strips coefficients, Strips values) {
    Stage stage = bounds.stage;
    for (int entry = from[stage.index]; entry < to[stage.index]; entry++) {
      int slot = entrySlot[entry];
      int xOut = values.allocate(2);
      int yOut = xOut + values.lanes;
      int xIn = Strips.ABSENT;
      int yIn = Strips.ABSENT;
      if (bounds.xStrip(coefficients, slot) != Strips.ABSENT) {
        xIn = values.at[stage.xInput][slot];
        values.attach(stage.xTensor, slot, xOut);
      }
      if (bounds.yStrip(coefficients, slot) != Strips.ABSENT) {
        yIn = values.at[stage.yInput][stage.yNeuron[slot]];
        values.attach(stage.yTensor, stage.yNeuron[slot], yOut);
      }
      double[] data = values.data;
      double shareScale = shareScale(bounds.gbounds, slot);
      for (int row = 0; row < rows; row++) {
        double x = xIn == Strips.ABSENT ? 0 : data[xIn + row];
        double y = yIn == Strips.ABSENT ? 0 : data[yIn + row];
        descend(
            bounds,
            slot,
            (entry * rows + row) * CELL,
            x,
            y,
            shareScale,
            data,
            xOut + row,
            yOut + row);
      }
    }
  }

  /** Where the plane is far tighter than the lines, a small change in t's share is a large step. */
  private static double shareScale(Gbounds g, int slot) {
    double ratio = Tune.THETA * Range.magnitude(g.ld[slot], g.ud[slot]) / (g.uy[slot] - g.ly[slot]);
    return ratio < 1 ? ratio : 1;
  }

  private void descend(
      StageBounds bounds,
      int slot,
      int cell,
      double x,
      double y,
      double shareScale,
      double[] values,
      int xOut,
      int yOut) {
    double[] table = choices[bounds.stage.index];
    int at = choicesAt(bounds, slot);
    double alpha = bounds.gbounds.beta[slot];
    double a = cells[cell + A];
    double b = cells[cell + B];
    choosePlane(table, at, cell, a, b, alpha);
    chooseLines(table, at, cell, a > 0, b > 0);
    double fx = xSlope * x + xIntercept;
    double fy = ySlope * y + yIntercept;
    double full = fullT(a, b, alpha);
    if (full != 0) {
      int side = b > 0 ? 1 : 0;
      int share = cell + SHARE + side * Adam.PARAMETER;
      double gain = planeX * x + planeY * y + planeIntercept + alpha * fx - fy;
      if (full == b) {
        fy += cells[share] * gain;
      } else {
        fx -= cells[share] * gain / alpha;
      }
      adam.descend(cells, share, full * gain, shareScale, 0, 1);
      int plane = at + D_CHOICES + side * PLANE_CHOICES;
      descendBlend(
          cell + PLANE + side * Adam.PARAMETER,
          t,
          1,
          plane(table, plane, x, y),
          plane(table, plane + 3, x, y),
          plane(table, plane + 6, x, y));
    }
    // A line that carries a whole coefficient must stay close to its partner's, or nothing cancels.
    double usual = Tune.LS * shareScale * (Math.abs(a) + Math.abs(b));
    values[xOut] = fx;
    values[yOut] = fy;
    descendLine(table, at + X_CHOICES, cell + X_LINE, a > 0, a + alpha * t, x, usual);
    descendLine(table, at + Y_CHOICES, cell + Y_LINE, b > 0, b - t, y, usual);
    double rate = Math.max(MEAN_RATE, 1.0 / (forwardPasses + 1));
    cells[cell + MEAN_X] =
        forwardPasses == 0 ? x : cells[cell + MEAN_X] + rate * (x - cells[cell + MEAN_X]);
    cells[cell + MEAN_Y] =
        forwardPasses == 0 ? y : cells[cell + MEAN_Y] + rate * (y - cells[cell + MEAN_Y]);
  }

  private static double plane(double[] table, int at, double x, double y) {
    return table[at] * x + table[at + 1] * y + table[at + 2];
  }

  private void descendLine(
      double[] table,
      int lower,
      int parameter,
      boolean above,
      double coefficient,
      double x,
      double usual) {
    if (coefficient != 0) {
      int at = above ? lower + LINE_CHOICES : lower;
      descendBlend(
          above ? parameter + Adam.PARAMETER : parameter,
          coefficient,
          Math.min(1, usual / Math.abs(coefficient)),
          table[at] * x + table[at + 1],
          table[at + 2] * x + table[at + 3],
          table[at + 4] * x + table[at + 5]);
    }
  }

  private void descendBlend(
      int parameter, double coefficient, double scale, double first, double middle, double last) {
    double position = cells[parameter];
    double below = coefficient * (middle - first);
    double beyond = coefficient * (last - middle);
    double gradient =
        position < 0 ? below : position > 0 ? beyond : beyond < 0 ? beyond : below > 0 ? below : 0;
    adam.descend(cells, parameter, gradient, 2 * scale, -1, 1);
  }

  /** Scores each unstable slot by how much its relaxation adds to a row's bound. */
  void scoreSplits(int row, SplitChoice choice) {
    for (StageBounds bounds : stages) {
      for (int entry = from[bounds.stage.index]; entry < to[bounds.stage.index]; entry++) {
        int slot = entrySlot[entry];
        if (bounds.xUnstable(slot) || bounds.yUnstable(slot)) {
          scoreSplit(bounds, slot, (entry * rows + row) * CELL, choice);
        }
      }
    }
  }

  private void scoreSplit(StageBounds bounds, int slot, int cell, SplitChoice choice) {
    Gbounds g = bounds.gbounds;
    double a = cells[cell + A];
    double b = cells[cell + B];
    double alpha = g.beta[slot];
    choosePlane(choices[bounds.stage.index], choicesAt(bounds, slot), cell, a, b, alpha);
    chooseLines(choices[bounds.stage.index], choicesAt(bounds, slot), cell, a > 0, b > 0);
    // A kink that counts upward is the one that no line can follow.
    boolean second = bounds.yUnstable(slot) && (!bounds.xUnstable(slot) || b > a);
    double lower = second ? g.ly[slot] : g.lx[slot];
    double upper = second ? g.uy[slot] : g.ux[slot];
    double point = bounds.stage.isRectifier() ? 0 : 0.5 * (lower + upper);
    double attained = clamp(cells[cell + (second ? MEAN_Y : MEAN_X)], lower, upper);
    double d = clamp(cells[cell + MEAN_Y] - alpha * cells[cell + MEAN_X], g.ld[slot], g.ud[slot]);
    double atMean = gap(bounds, slot, a, b, second, attained, d);
    double atPoint = gap(bounds, slot, a, b, second, point, d);
    boolean sliver =
        bounds.stage.isRectifier()
            && bounds.stage.paired(slot)
            && bounds.xUnstable(slot) != bounds.yUnstable(slot)
            && Math.min(-lower, upper) < Tune.SL * (upper - lower);
    if (sliver) {
      atMean *= Tune.SF;
      atPoint *= Tune.SF;
    }
    if (lower < point && point < upper) {
      choice.offer(
          bounds.stage,
          slot,
          second,
          point,
          Math.max(atMean, 0),
          Math.max(atPoint, 0),
          upper - lower);
    }
  }

  /** How far the substituted terms lie above the true ones where one neuron has this value. */
  private double gap(
      StageBounds bounds, int slot, double a, double b, boolean second, double value, double d) {
    Gbounds g = bounds.gbounds;
    double alpha = g.beta[slot];
    double x = second ? clamp((value - d) / alpha, g.lx[slot], g.ux[slot]) : value;
    double y = second ? value : clamp(alpha * value + d, g.ly[slot], g.uy[slot]);
    double relaxed =
        t * (planeX * x + planeY * y + planeIntercept)
            + (a + alpha * t) * (xSlope * x + xIntercept)
            + (b - t) * (ySlope * y + yIntercept);
    return relaxed - a * bounds.stage.activation.value(x) - b * bounds.stage.activation.value(y);
  }

  private static double clamp(double value, double lower, double upper) {
    return Math.max(lower, Math.min(upper, value));
  }
}
