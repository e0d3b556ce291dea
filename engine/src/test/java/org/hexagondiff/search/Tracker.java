package org.hexagondiff.search;

import java.util.Arrays;
import java.util.List;
import org.hexagondiff.bound.Exclusions;
import org.hexagondiff.bound.Plan;
import org.hexagondiff.bound.Workspace;
import org.hexagondiff.bound.op.Pass;
import org.hexagondiff.bound.rows.Form;
import org.hexagondiff.bound.rows.Objective;
import org.hexagondiff.bound.stage.Split;
import org.hexagondiff.search.property.Goal;
import org.hexagondiff.search.sweep.SweepTracker;

/**
 * Follows a known counterexample down the search and the sweep, and throws at the first gbound,
 * dbound, atom or split that excludes it. No proof rests on this, so it has a tolerance.
 */
public final class Tracker extends SweepTracker implements Observer {
  private static final double TOLERANCE = 1e-10;

  private SearchState state;
  private Plan plan;
  private Goal distance;
  private double[][] values;

  public Tracker(double[] counterexample) {
    super(counterexample);
  }

  @Override
  public void began(Target target, SearchState shared) {
    state = shared;
    plan = target.plan;
    distance = target.distance;
    values = Exclusions.values(target.plan, counterexample);
  }

  /** Checks the pass that a workspace has just made over a piece. */
  @Override
  public void passed(Piece piece, Pass pass, Workspace workspace) {
    if (isIn(piece) && pass == Pass.EMPTY) {
      throw lost("a pass that found no input", piece);
    }
    String excluding =
        isIn(piece) && pass == Pass.LINEARIZED ? Exclusions.first(workspace, values) : null;
    if (excluding != null) {
      throw lost(excluding, piece);
    }
  }

  /** Checks the bounds on a piece's open atoms. */
  @Override
  public void bounded(Piece piece, Atoms atoms) {
    for (int k = 0; k < atoms.open.size() && isIn(piece); k++) {
      int atom = atoms.open.get(k);
      if (value(atoms.goal().atoms().get(atom), -TOLERANCE) > atoms.bound(atom)) {
        throw lost("the bound on atom " + atom, piece);
      }
    }
  }

  /** Checks that what was left of a subproblem holds the counterexample, if the subproblem did. */
  @Override
  public void replaced(Subproblem subproblem, List<Subproblem> rest) {
    // The threshold may rise meanwhile, so it is read once.
    double threshold = state.threshold();
    if (state.givenUp() == null
        && subproblem.routes().isEmpty()
        && holds(subproblem, threshold, -TOLERANCE)
        && rest.stream().noneMatch(part -> holds(part, threshold, TOLERANCE))) {
      throw lost(rest.isEmpty() ? "closing" : "the split", subproblem.piece());
    }
  }

  private boolean holds(Subproblem subproblem, double threshold, double leniency) {
    ParentBounds parent = subproblem.parent();
    if (!isIn(subproblem.piece())) {
      return false;
    }
    if (parent == null && state.distance == null) {
      return true;
    }
    Goal goal = parent == null ? distance : parent.goal();
    double[] atoms = new double[goal.atoms().size()];
    Arrays.fill(atoms, Double.NEGATIVE_INFINITY);
    for (int k = 0; k < (parent == null ? atoms.length : parent.open().length); k++) {
      int atom = parent == null ? k : parent.open()[k];
      atoms[atom] = value(goal.atoms().get(atom), leniency);
    }
    return goal.condition().bound(atoms) >= threshold;
  }

  private boolean isIn(Piece piece) {
    for (int i = 0; i < values[0].length; i++) {
      if (values[0][i] < piece.lower()[i] || values[0][i] > piece.upper()[i]) {
        return false;
      }
    }
    for (Split split = piece.splits(); split != null; split = split.earlier) {
      if (!Exclusions.holds(plan, split, values)) {
        return false;
      }
    }
    return true;
  }

  /** An atom's value, moved by the leniency, or negative infinity where one of its sides fails. */
  private double value(Objective atom, double leniency) {
    for (Form side : atom.sides()) {
      if (side.value(values) + leniency < 0) {
        return Double.NEGATIVE_INFINITY;
      }
    }
    double value = atom.lead().value(values);
    return value + leniency * (1 + Math.abs(value));
  }

  private static AssertionError lost(String culprit, Piece piece) {
    return new AssertionError(
        culprit + " excludes the counterexample in subproblem " + piece.route().write());
  }
}
