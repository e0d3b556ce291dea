package org.hexagondiff.bound;

import java.util.Arrays;
import org.hexagondiff.bound.rows.Form;
import org.hexagondiff.bound.rows.Objective;

/** Requests for one side of a range each, whose rows travel together. */
final class RowBlock {
  /** For each row, a short form that a request may fill. Only these can be optimised. */
  final Objective[] objectives;

  /** Each row is a factor times a form. */
  final Form[] forms;

  final double[] factors;

  /** The upper bound on each row, once the block has been swept. */
  final double[] best;

  int count;

  private final double[][] lowers;
  private final double[][] uppers;
  private final int[] indices;
  private final boolean[] above;

  RowBlock(int rows) {
    objectives = new Objective[rows];
    Arrays.setAll(objectives, row -> new Objective(new Form(2, 0)));
    forms = new Form[rows];
    factors = new double[rows];
    best = new double[rows];
    lowers = new double[rows][];
    uppers = new double[rows][];
    indices = new int[rows];
    above = new boolean[rows];
  }

  /** The short form of the next row, empty. */
  Form blank() {
    return objectives[count].lead().cleared();
  }

  /** Adds a row that bounds one side of the range at {@code index} of two arrays. */
  void add(
      double factor,
      Form form,
      boolean upper,
      double[] lowerSides,
      double[] upperSides,
      int index) {
    factors[count] = factor;
    forms[count] = form;
    lowers[count] = lowerSides;
    uppers[count] = upperSides;
    indices[count] = index;
    above[count++] = upper;
  }

  boolean isFull() {
    return count == forms.length;
  }

  /** Tightens each range by its row's bound. */
  void answer() {
    for (int row = 0; row < count; row++) {
      int index = indices[row];
      if (above[row] && best[row] < uppers[row][index]) {
        uppers[row][index] = best[row];
      } else if (!above[row] && -best[row] > lowers[row][index]) {
        lowers[row][index] = -best[row];
      }
    }
  }

  /** One over the width of a row's range if that leaves a gap in the relaxation, or else 0. */
  double weight(int row, boolean kinked) {
    double lower = lowers[row][indices[row]];
    double upper = uppers[row][indices[row]];
    return (kinked ? lower < 0 && upper > 0 : lower < upper) ? 1 / (upper - lower) : 0;
  }
}
