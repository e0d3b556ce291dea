package org.hexagondiff.bound.stage;

import static org.hexagondiff.bound.rows.Range.magnitude;

import org.hexagondiff.bound.rows.Rounding;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.kernel.hexagon.Hexagons;
import org.hexagondiff.kernel.linearize.Gbounds;
import org.hexagondiff.kernel.linearize.Lines;
import org.hexagondiff.kernel.linearize.Plane;
import org.hexagondiff.relax.RectifierEnvelope;

/**
 * Packs a slot's dbounds for substitution. Every intercept moves outward by what the step may lose
 * to rounding per unit of coefficient, so that the step itself needs no error term.
 */
public final class DboundTable {
  /** Three lines as slope and intercept, then where among them the cheap pass's line lies. */
  public static final int LINE_CHOICES = 7;

  /** Three planes as two coefficients and an intercept, then the same. */
  public static final int PLANE_CHOICES = 10;

  /** A record of choices holds the lower then the upper ones: for x, for y and for the plane. */
  public static final int X_CHOICES = 0;

  public static final int Y_CHOICES = 2 * LINE_CHOICES;
  public static final int D_CHOICES = 4 * LINE_CHOICES;
  public static final int CHOICES = D_CHOICES + 2 * PLANE_CHOICES;

  private final ActivationBounds bounds;
  private final Gbounds g;
  private final double gamma;

  /** The rectifier's leak, or 1 where there are no leaning planes. */
  private final double leak;

  private final double[] planes = new double[PLANE_CHOICES];

  DboundTable(ActivationBounds bounds, double gamma) {
    this.bounds = bounds;
    this.gamma = gamma;
    g = bounds.gbounds;
    leak = bounds.activation instanceof Rectifier rectifier ? rectifier.leak() : 1;
  }

  /** Writes a slot's record for {@link Hexagons}. */
  void write(int slot, int at) {
    double[] table = bounds.table;
    lines(bounds.dbounds.first(), slot, magnitude(g.lx[slot], g.ux[slot]), at + Hexagons.X_LINES);
    if (bounds.stage.isTwin()) {
      lines(
          bounds.dbounds.second(), slot, magnitude(g.ly[slot], g.uy[slot]), at + Hexagons.Y_LINES);
      table[at + Hexagons.ALPHA] = g.beta[slot];
      table[at + Hexagons.MINUS_INVERSE_ALPHA] = -1 / g.beta[slot];
      plane(slot, false, at);
      plane(slot, true, at);
    }
  }

  private void lines(Lines lines, int slot, double input, int at) {
    double output = magnitude(lines.least[slot], lines.most[slot]);
    double slopes = Math.abs(lines.lowerSlope[slot]) + Math.abs(lines.upperSlope[slot]);
    double intercepts = Math.abs(lines.lowerIntercept[slot]) + Math.abs(lines.upperIntercept[slot]);
    double error = error(output + slopes * input + intercepts);
    double[] table = bounds.table;
    table[at] = lines.lowerSlope[slot];
    table[at + 1] = lines.lowerIntercept[slot] - error;
    table[at + 2] = lines.upperSlope[slot];
    table[at + 3] = lines.upperIntercept[slot] + error;
  }

  private void plane(int slot, boolean above, int record) {
    double[] table = bounds.table;
    int at = record + (above ? Hexagons.UPPER_PLANE : Hexagons.LOWER_PLANE);
    if (usesPlane(slot, above)) {
      System.arraycopy(planes, chosenPlane(slot, above, planes), table, at, 3);
      return;
    }
    // The plane that the separate lines imply, which comes to the same as t = 0.
    int x = record + Hexagons.X_LINES + (above ? 0 : 2);
    int y = record + Hexagons.Y_LINES + (above ? 2 : 0);
    double alpha = g.beta[slot];
    table[at] = -alpha * table[x];
    table[at + 1] = table[y];
    double error =
        error(reach(slot, table, at, Math.abs(table[y + 1]) + alpha * Math.abs(table[x + 1])));
    table[at + 2] = table[y + 1] - alpha * table[x + 1] + (above ? error : -error);
  }

  /**
   * Finds the plane that the cheap pass takes where it {@link #usesPlane}, in room for {@link
   * #PLANE_CHOICES} numbers, and returns where its two coefficients and its intercept start.
   */
  public int chosenPlane(int slot, boolean above, double[] room) {
    planeChoices(slot, above, room, 0);
    return 3 + 3 * (int) room[PLANE_CHOICES - 1];
  }

  /** Whether the cheap pass takes the difference plane on this side. */
  public boolean usesPlane(int slot, boolean above) {
    return (above ? bounds.dbounds.upper() : bounds.dbounds.lower()).weight[slot] > 0;
  }

  /** Writes all that an optimiser may choose from in a slot. Threads share one relaxation. */
  public synchronized void choices(int slot, double[] table, int at) {
    for (int side = 0; side < 2; side++) {
      boolean above = side == 1;
      int line = at + side * LINE_CHOICES;
      lineChoices(
          bounds.dbounds.first(), slot, g.lx[slot], g.ux[slot], above, table, line + X_CHOICES);
      if (bounds.stage.isTwin()) {
        lineChoices(
            bounds.dbounds.second(), slot, g.ly[slot], g.uy[slot], above, table, line + Y_CHOICES);
        planeChoices(slot, above, table, at + D_CHOICES + side * PLANE_CHOICES);
      }
    }
  }

  private void lineChoices(
      Lines lines, int slot, double lower, double upper, boolean above, double[] table, int at) {
    table[at + LINE_CHOICES - 1] = bounds.relaxation.choices(lower, upper, above, table, at);
    double size = magnitude(lines.least[slot], lines.most[slot]);
    for (int line = at; line < at + 6; line += 2) {
      size += Math.abs(table[line]) * magnitude(lower, upper) + Math.abs(table[line + 1]);
    }
    for (int line = at; line < at + 6; line += 2) {
      table[line + 1] += above ? error(size) : -error(size);
    }
  }

  private void planeChoices(int slot, boolean above, double[] table, int at) {
    Plane plane = above ? bounds.dbounds.upper() : bounds.dbounds.lower();
    for (int each = at; each < at + 9; each += 3) {
      table[each] = plane.onX[slot];
      table[each + 1] = plane.onY[slot];
      table[each + 2] = plane.intercept[slot];
    }
    double size = reach(slot, table, at, Math.abs(plane.intercept[slot]));
    double start = 0;
    if (leak < 1 && !bounds.isWary() && bounds.xUnstable(slot) && bounds.yUnstable(slot)) {
      RectifierEnvelope.write(g, slot, leak, above, table, at, at + 6);
      size +=
          RectifierEnvelope.scale(g, slot, leak)
              + Math.abs(table[at + 2])
              + Math.abs(table[at + 8]);
      start = tightestAtCentre(slot, above, table, at);
    }
    double error = above ? error(size) : -error(size);
    table[at + 2] += error;
    table[at + 5] += error;
    table[at + 8] += error;
    table[at + PLANE_CHOICES - 1] = start;
  }

  private double tightestAtCentre(int slot, boolean above, double[] table, int at) {
    double x = 0.5 * (g.lx[slot] + g.ux[slot]);
    double y = g.beta[slot] * x + 0.5 * (g.ld[slot] + g.ud[slot]);
    double sign = above ? 1 : -1;
    double off = sign * (table[at] * x + table[at + 1] * y + table[at + 2]);
    double flat = sign * (table[at + 3] * x + table[at + 4] * y + table[at + 5]);
    double on = sign * (table[at + 6] * x + table[at + 7] * y + table[at + 8]);
    return flat <= off && flat <= on ? 0 : off < on ? -1 : 1;
  }

  /** The sizes of all the terms that a unit of {@code t} brings into a row. */
  private double reach(int slot, double[] table, int plane, double intercept) {
    Lines x = bounds.dbounds.first();
    Lines y = bounds.dbounds.second();
    return g.beta[slot] * magnitude(x.least[slot], x.most[slot])
        + magnitude(y.least[slot], y.most[slot])
        + Math.abs(table[plane]) * magnitude(g.lx[slot], g.ux[slot])
        + Math.abs(table[plane + 1]) * magnitude(g.ly[slot], g.uy[slot])
        + intercept;
  }

  private double error(double size) {
    return gamma * size + Rounding.TINY;
  }
}
