package org.hexagondiff.search;

import org.hexagondiff.bound.stage.Split;
import org.hexagondiff.query.Case;
import org.jspecify.annotations.Nullable;

/**
 * Part of a case: the decisions that lead to it, and the box and the splits that they come to.
 *
 * @param root the index of the case
 * @param depth how many halvings and splits there were
 */
@SuppressWarnings("ArrayRecordComponent")
record Piece(
    int root,
    Case sought,
    DecisionList path,
    double[] lower,
    double[] upper,
    @Nullable Split splits,
    int depth) {
  /** Every so many levels, a conjunction changes between its most promising part and its last. */
  private static final int PATIENCE = 16;

  static Piece whole(int root, Case sought) {
    return new Piece(
        root, sought, DecisionList.EMPTY, sought.box().lower(), sought.box().upper(), null, 0);
  }

  Route route() {
    return new Route(root, path.toList());
  }

  Piece half(int input, boolean above) {
    double[] cut = (above ? lower : upper).clone();
    cut[input] = middle(input);
    DecisionList longer = path.then(new Decision.HalfBox(input, above));
    return new Piece(
        root, sought, longer, above ? cut : lower, above ? upper : cut, splits, depth + 1);
  }

  /** The side that a split, made after {@link #splits} in the plan of this fingerprint, keeps. */
  Piece side(Split split, long plan) {
    DecisionList longer = path.then(new Decision.Neuron(split.choice(), plan));
    return new Piece(root, sought, longer, lower, upper, split, depth + 1);
  }

  /** The same box and splits, after a decision that changes neither. */
  Piece noting(Decision decision) {
    return new Piece(root, sought, path.then(decision), lower, upper, splits, depth);
  }

  /** Whether conjunctions work on their last part here. */
  boolean expands() {
    return depth / PATIENCE % 2 == 1;
  }

  /** The same, counted as at the next depth that {@link #expands}. */
  Piece expanded() {
    return new Piece(root, sought, path, lower, upper, splits, depth - depth % PATIENCE + PATIENCE);
  }

  double middle(int input) {
    return 0.5 * lower[input] + 0.5 * upper[input];
  }

  double[] centre() {
    double[] centre = new double[lower.length];
    for (int i = 0; i < centre.length; i++) {
      centre[i] = 0.5 * (lower[i] + upper[i]);
    }
    return centre;
  }

  int freeInputs() {
    int free = 0;
    for (int input = 0; input < lower.length; input++) {
      free += canHalve(input) ? 1 : 0;
    }
    return free;
  }

  boolean canHalve(int input) {
    return lower[input] < middle(input) && middle(input) < upper[input];
  }

  /**
   * The input over whose range a row changes most, or else the widest; -1 if none can be halved.
   */
  int steepest(double[] slopes) {
    int best = -1;
    double most = -1;
    for (int input = 0; input < slopes.length; input++) {
      double change = (Math.abs(slopes[input]) + 1e-100) * (upper[input] - lower[input]);
      if (change > most && canHalve(input)) {
        best = input;
        most = change;
      }
    }
    return best;
  }

  int widest() {
    return steepest(new double[lower.length]);
  }
}
