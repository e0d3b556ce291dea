package org.hexagondiff.bound.op;

import java.util.Arrays;
import org.hexagondiff.bound.rows.Range;
import org.hexagondiff.bound.rows.Rounding;
import org.hexagondiff.bound.rows.Strips;
import org.hexagondiff.bound.stage.Stage;
import org.hexagondiff.kernel.hexagon.Hexagons;

/**
 * What a tangent leaves out of each neuron of a layer, or of two twins: a hexagon of the two
 * remainders and their difference. Rows pay for it by the hexagon step. Its lines have slope 1 on
 * the remainder itself, so the step leaves the coefficient that the difference did not cancel.
 */
final class Remainders {
  private final int tensor;
  private final int[] partners;
  private final double gamma;

  /** Per layer and neuron, where its lines are in the table. */
  private final int[][] lines;

  private final double[] table;

  /** For each neuron of the second layer, its partner in the first, or -1. */
  private final int[] firsts;

  Remainders(int tensor, int[] partners, int ySize, double gamma) {
    this.tensor = tensor;
    this.partners = partners;
    this.gamma = gamma;
    int xSize = partners.length;
    lines = new int[][] {new int[xSize], new int[ySize]};

    firsts = new int[ySize];
    Arrays.fill(firsts, Stage.NONE);
    for (int j = 0; j < xSize; j++) {
      lines[0][j] = j * Hexagons.RECORD + Hexagons.X_LINES;
      if (partners[j] != Stage.NONE) {
        firsts[partners[j]] = j;
      }
    }
    int slots = xSize;
    for (int j = 0; j < ySize; j++) {
      int slot = firsts[j] == Stage.NONE ? slots++ : firsts[j];
      lines[1][j] = slot * Hexagons.RECORD + Hexagons.Y_LINES;
    }
    table = new double[slots * Hexagons.RECORD];
  }

  /** Sets the range of a remainder. The sides may be a few roundings too narrow. */
  void set(int side, int neuron, double lower, double upper) {
    int at = lines[side][neuron];
    double error = gamma * Range.magnitude(lower, upper) + Rounding.TINY;
    table[at] = 1;
    table[at + 1] = lower - error;
    table[at + 2] = 1;
    table[at + 3] = upper + error;
  }

  /**
   * Limits the size of the partner's remainder less {@code alpha} times this one, once both have
   * their ranges. An infinite size, or NaN, says nothing.
   */
  void setDifference(int neuron, double alpha, double size) {
    int at = neuron * Hexagons.RECORD;
    int x = at + Hexagons.X_LINES;
    int y = at + Hexagons.Y_LINES;
    table[at + Hexagons.ALPHA] = alpha;
    table[at + Hexagons.MINUS_INVERSE_ALPHA] = -1 / alpha;
    double error =
        gamma
                * (alpha * Range.magnitude(table[x + 1], table[x + 3])
                    + Range.magnitude(table[y + 1], table[y + 3]))
            + Rounding.TINY;
    double below = table[y + 1] - alpha * table[x + 3];
    double above = table[y + 3] - alpha * table[x + 1];
    double widened = size + gamma * size;
    plane(at + Hexagons.LOWER_PLANE, alpha, -widened > below, -widened - error, below - error);
    plane(at + Hexagons.UPPER_PLANE, alpha, widened < above, widened + error, above + error);
  }

  /** Where the two ranges say as much, the plane is theirs and cancels nothing. */
  private void plane(int at, double alpha, boolean cancels, double own, double implied) {
    table[at] = cancels ? 0 : -alpha;
    table[at + 1] = cancels ? 0 : 1;
    table[at + 2] = cancels ? own : implied;
  }

  /** Adds to the constants the most that the remainders can give. The strips stay as they are. */
  void pay(Rows rows) {
    Strips strips = rows.strips;

    for (int side = 0; side < (firsts.length == 0 ? 1 : 2); side++) {
      for (int k = 0; k < strips.counts[tensor + side]; k++) {
        int neuron = strips.neurons[tensor + side][k];
        int copy = strips.allocate(1);
        System.arraycopy(
            strips.data, strips.starts[tensor + side][k], strips.data, copy, strips.lanes);
        rows.uncancelled[tensor + side][neuron] = copy;
        int partner = reachedPartner(strips, side, neuron);
        if (partner == Stage.NONE) {
          rows.steps.single(copy, lines[side][neuron]);
        } else if (side == 1) {
          rows.steps.pair(rows.uncancelled[tensor][partner], copy, partner * Hexagons.RECORD);
        }
      }
    }
    rows.work += 8L * rows.steps.take(strips, table, rows.constants) * strips.lanes;
  }

  private int reachedPartner(Strips strips, int side, int neuron) {
    int partner = side == 0 ? partners[neuron] : firsts[neuron];
    return partner != Stage.NONE && strips.at[tensor + 1 - side][partner] != Strips.ABSENT
        ? partner
        : Stage.NONE;
  }

  /** Adds to each reached neuron's value the remainder at which each row is largest. */
  void addValues(PeakValues peak, int side) {
    Strips coefficients = peak.coefficients;
    double[] data = coefficients.data;
    for (int k = 0; k < coefficients.counts[tensor + side]; k++) {
      int neuron = coefficients.neurons[tensor + side][k];
      int own = coefficients.starts[tensor + side][k];
      int partner = reachedPartner(coefficients, side, neuron);
      int start = peak.values.claim(tensor + side, neuron);
      double[] values = peak.values.data;
      for (int row = 0; row < peak.rows; row++) {
        double coefficient = data[own + row];
        double other =
            partner == Stage.NONE ? 0 : data[coefficients.at[tensor + 1 - side][partner] + row];
        values[start + row] +=
            coefficient * other < 0
                ? opposed(side, side == 0 ? neuron : partner, coefficient, other)
                : table[lines[side][neuron] + (coefficient > 0 ? 3 : 1)];
      }
    }
  }

  /** The remainder with the larger coefficient is at its limit, and the other follows it. */
  private double opposed(int side, int slot, double coefficient, double other) {
    int at = slot * Hexagons.RECORD;
    double a = side == 0 ? coefficient : other;
    double b = side == 0 ? other : coefficient;
    double alpha = table[at + Hexagons.ALPHA];
    double x = table[at + Hexagons.X_LINES + (a > 0 ? 3 : 1)];
    double y = table[at + Hexagons.Y_LINES + (b > 0 ? 3 : 1)];
    double difference = table[at + (b > 0 ? Hexagons.UPPER_PLANE : Hexagons.LOWER_PLANE) + 2];
    if (Math.abs(a) >= alpha * Math.abs(b)) {
      return side == 0 ? x : alpha * x + difference;
    }
    return side == 0 ? (y - difference) / alpha : y;
  }
}
