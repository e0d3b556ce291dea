package org.hexagondiff.bound.packed;

import static java.lang.Math.abs;
import static org.hexagondiff.bound.packed.Allowance.STEP;
import static org.hexagondiff.bound.packed.Allowance.UNDERFLOW;

import org.hexagondiff.bound.stage.ActivationBounds;
import org.hexagondiff.bound.stage.DboundTable;
import org.hexagondiff.bound.stage.Stage;
import org.hexagondiff.kernel.linearize.Lines;
import org.hexagondiff.kernel.linearize.Plane;
import org.hexagondiff.kernel.packed.Packs;

/**
 * A stage's dbounds as {@link Packs} reads them: in the deviations of {@link Variables}, with every
 * gap widened by what the step may lose in float32 per unit of coefficient.
 */
final class Steps {
  /** A lower and an upper line in one deviation, by their mean and half their difference. */
  private static final class Band {
    double slope;
    double turn;
    double centre;
    double gap;

    /** The sizes of the terms in the centre and the gap. */
    double terms;

    void set(double lowerSlope, double lower, double upperSlope, double upper, double origin) {
      slope = 0.5 * (upperSlope + lowerSlope);
      turn = 0.5 * (upperSlope - lowerSlope);
      centre = slope * origin + 0.5 * (upper + lower);
      gap = turn * origin + 0.5 * (upper - lower);
      terms = steepest() * abs(origin) + abs(lower) + abs(upper);
    }

    /** A missing neuron is zero before its activation and after it. */
    void set(Lines lines, int slot, boolean exists, double origin) {
      if (exists) {
        set(
            lines.lowerSlope[slot],
            lines.lowerIntercept[slot],
            lines.upperSlope[slot],
            lines.upperIntercept[slot],
            origin);
      } else {
        set(0, 0, 0, 0, 0);
      }
    }

    double steepest() {
      return abs(slope) + abs(turn);
    }
  }

  final float[] table;
  final Trends trends;

  private final ActivationBounds bounds;
  private final double gamma;

  /** The relative error of the sum of all gaps that a row meets. */
  private final double sumError;

  private final Band x = new Band();
  private final Band y = new Band();

  /** Each plane's slopes on x and y and its intercept: the lower one's, then the upper one's. */
  private final double[] planes = new double[6];

  private final double[] choices = new double[DboundTable.PLANE_CHOICES];

  Steps(ActivationBounds bounds, double gamma, int allSlots) {
    this.bounds = bounds;
    this.gamma = gamma;
    sumError = Allowance.sum(allSlots);
    table = new float[bounds.stage.slots * Packs.RECORD];
    trends = new Trends(bounds.stage.slots);
  }

  /** Writes record {@code k}, and takes that variable from its activation's input to its output. */
  void write(Variables own, int k) {
    int slot = own.index[k];
    int at = k * Packs.RECORD;
    double origin = own.xOrigin[k];
    double radius = own.xRadius[k];
    Lines lines = bounds.dbounds.first();
    boolean exists = slot < bounds.stage.xSize;
    x.set(lines, slot, exists, origin);
    double above = lines.most[slot] - x.centre;
    double below = x.centre - lines.least[slot];
    own.xOrigin[k] = x.centre;
    own.xRadius[k] = exists ? 0.5 * (above + below + abs(above - below)) : 0;
    double reach = x.steepest() * radius;
    table[at + Packs.X_LINES] = (float) x.slope;
    table[at + Packs.X_LINES + 1] = (float) x.turn;
    table[at + Packs.X_LINES + 2] = widened(x.gap, 0, own.xRadius[k] + reach, x.terms);
    if (trends.exist()) {
      trends.write(
          slot, bounds.gbounds.lx[slot], bounds.gbounds.ux[slot], lines.lowerSlope[slot], k, table);
      // A turn adds at most 1 to the slope, and so at most the origin to the intercept.
      double turned = own.xRadius[k] + reach + radius + abs(origin);
      table[at + Packs.TURNING + 2] = (float) origin;
      table[at + Packs.TURNING + 3] = widened(x.gap, origin, turned, x.terms);
    }
    if (bounds.stage.isTwin()) {
      writeSecond(own, k, origin, radius);
    }
  }

  private void writeSecond(Variables own, int k, double xOrigin, double xRadius) {
    int slot = own.index[k];
    int at = k * Packs.RECORD;
    double beta = bounds.gbounds.beta[slot];
    double yOrigin = beta * xOrigin + own.dOrigin[k];
    double yRadius = beta * xRadius + own.dRadius[k];
    double ySize = beta * abs(xOrigin) + abs(own.dOrigin[k]) + yRadius;
    y.set(bounds.dbounds.second(), slot, bounds.stage.yNeuron[slot] != Stage.NONE, yOrigin);
    plane(slot, false, beta, xOrigin, yOrigin);
    plane(slot, true, beta, xOrigin, yOrigin);
    double onD = 0.5 * (planes[4] + planes[1]);
    double turnD = 0.5 * (planes[4] - planes[1]);
    double onX = 0.5 * (planes[3] + planes[0]) + beta * onD;
    double turnX = 0.5 * (planes[3] - planes[0]) + beta * turnD;
    double centre = 0.5 * (planes[5] + planes[2]);
    double gap = 0.5 * (planes[5] - planes[2]);
    // Everything that the sums in doubles are made of, whichever plane was taken.
    double terms =
        (abs(planes[0]) + abs(planes[3])) * (abs(xOrigin) + xRadius)
            + (abs(planes[1]) + abs(planes[4]) + y.steepest()) * ySize
            + abs(planes[2])
            + abs(planes[5])
            + beta * x.terms
            + y.terms;
    double reach = (abs(onX) + abs(turnX)) * xRadius + (abs(onD) + abs(turnD)) * own.dRadius[k];
    own.dOrigin[k] = centre;
    own.dRadius[k] = reach + abs(gap) + gamma * terms;
    table[at + Packs.PLANES] = (float) onX;
    table[at + Packs.PLANES + 1] = (float) turnX;
    table[at + Packs.PLANES + 2] = (float) onD;
    table[at + Packs.PLANES + 3] = (float) turnD;
    table[at + Packs.PLANES + 4] = widened(gap, 0, own.dRadius[k] + reach, terms);
    // The other two origins leave this one no choice, so its lines are off centre.
    double shift = y.centre - (beta * x.centre + centre);
    double yReach = beta * own.xRadius[k] + y.steepest() * yRadius;
    table[at + Packs.Y_LINES] = (float) y.slope;
    table[at + Packs.Y_LINES + 1] = (float) y.turn;
    table[at + Packs.Y_LINES + 2] = widened(y.gap, shift, yReach, terms);
    table[at + Packs.Y_LINES + 3] = (float) shift;
    table[at + Packs.BETA] = (float) beta;
    table[at + Packs.INVERSE_BETA] = (float) (1 / beta);
  }

  /** Finds the cheap pass's plane on one side, with its value at the origin as the intercept. */
  private void plane(int slot, boolean above, double beta, double xOrigin, double yOrigin) {
    int at = above ? 3 : 0;
    if (bounds.stage.paired(slot) && bounds.records().usesPlane(slot, above)) {
      Plane upright = above ? bounds.dbounds.upper() : bounds.dbounds.lower();
      boolean leans = !bounds.isWary();
      int from = leans ? bounds.records().chosenPlane(slot, above, choices) : 0;
      planes[at] = leans ? choices[from] : upright.onX[slot];
      planes[at + 1] = leans ? choices[from + 1] : upright.onY[slot];
      double intercept = leans ? choices[from + 2] : upright.intercept[slot];
      planes[at + 2] = planes[at] * xOrigin + planes[at + 1] * yOrigin + intercept;
    } else {
      double side = above ? 1 : -1;
      planes[at] = -beta * (x.slope - side * x.turn);
      planes[at + 1] = y.slope + side * y.turn;
      planes[at + 2] = y.centre + side * y.gap - beta * (x.centre - side * x.gap);
    }
  }

  private float widened(double gap, double shift, double reach, double terms) {
    return (float)
        (gap + sumError * (abs(gap) + abs(shift)) + STEP * reach + gamma * terms + UNDERFLOW);
  }
}
