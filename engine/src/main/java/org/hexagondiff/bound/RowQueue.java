package org.hexagondiff.bound;

import java.util.Arrays;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.hexagondiff.bound.op.Rows;
import org.hexagondiff.bound.optimise.Optimiser;
import org.hexagondiff.bound.optimise.Tuning;
import org.hexagondiff.bound.rows.Form;
import org.hexagondiff.bound.rows.Objective;
import org.hexagondiff.bound.stage.Stage;

/** Gathers requests for one side of a range into blocks, bounds them, and tightens the ranges. */
final class RowQueue {
  private final Rows rows;
  private final Supplier<Optimiser> optimiser;
  private final InputShares shares;
  private final BooleanSupplier stop;
  private final Objective[] objectives;
  private final double[][] lowers;
  private final double[][] uppers;
  private final int[] indices;
  private final boolean[] above;
  private final double[] best;
  private final double[] weights;
  private int count;

  /** The gradient steps that each row gets; with none, it takes the cheap pass. */
  int steps;

  /** Whether the rows count towards the inputs' shares. */
  boolean scoring;

  /** Whether a range must straddle zero to count. */
  boolean kinked;

  RowQueue(
      int block,
      Rows rows,
      Supplier<Optimiser> optimiser,
      InputShares shares,
      BooleanSupplier stop) {
    this.rows = rows;
    this.optimiser = optimiser;
    this.shares = shares;
    this.stop = stop;
    objectives = new Objective[block];
    for (int row = 0; row < block; row++) {
      objectives[row] = new Objective(new Form(2, 0));
    }
    lowers = new double[block][];
    uppers = new double[block][];
    indices = new int[block];
    above = new boolean[block];
    best = new double[block];
    weights = new double[block];
  }

  /** Asks for one side of a neuron's range, which is kept at {@code index} of two arrays. */
  void neuron(
      int tensor, int neuron, boolean upper, double[] lowerSides, double[] upperSides, int index) {
    objectives[count].lead().cleared().plus(upper ? 1 : -1, tensor, neuron);
    push(upper, lowerSides, upperSides, index);
  }

  /** Asks for one side of {@code y - beta * x}. */
  void difference(
      Stage stage, int slot, double beta, boolean upper, double[] lowerSides, double[] upperSides) {
    double sign = upper ? 1 : -1;
    objectives[count]
        .lead()
        .cleared()
        .plus(sign, stage.yInput, stage.yNeuron[slot])
        .plus(-sign * beta, stage.xInput, slot);
    push(upper, lowerSides, upperSides, slot);
  }

  private void push(boolean upper, double[] lowerSides, double[] upperSides, int index) {
    lowers[count] = lowerSides;
    uppers[count] = upperSides;
    indices[count] = index;
    above[count++] = upper;
    if (count == objectives.length) {
      flush();
    }
  }

  /** Answers the waiting requests. After a stop it drops them, which leaves the ranges true. */
  void flush() {
    if (count > 0 && !stop.getAsBoolean()) {
      bound();
      for (int row = 0; row < count; row++) {
        int index = indices[row];
        if (above[row] && best[row] < uppers[row][index]) {
          uppers[row][index] = best[row];
        } else if (!above[row] && -best[row] > lowers[row][index]) {
          lowers[row][index] = -best[row];
        }
      }
      if (scoring) {
        score();
      }
    }
    count = 0;
  }

  private void bound() {
    if (steps > 0) {
      Arrays.fill(best, Double.POSITIVE_INFINITY);
      optimiser
          .get()
          .run(objectives, count, null, Tuning.COLD, steps, Double.NEGATIVE_INFINITY, best);
      return;
    }
    rows.clear(count);
    for (int row = 0; row < count; row++) {
      rows.add(row, 1, objectives[row].lead());
    }
    rows.sweep();
    for (int row = 0; row < count; row++) {
      best[row] = rows.bound(row);
    }
  }

  private void score() {
    for (int row = 0; row < count; row++) {
      double lower = lowers[row][indices[row]];
      double upper = uppers[row][indices[row]];
      weights[row] = (kinked ? lower < 0 && upper > 0 : lower < upper) ? 1 / (upper - lower) : 0;
    }
    shares.add(rows.strips, weights, count);
  }
}
