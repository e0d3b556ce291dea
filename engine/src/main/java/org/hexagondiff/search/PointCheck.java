package org.hexagondiff.search;

import org.hexagondiff.bound.Workspace;
import org.hexagondiff.bound.op.Pass;
import org.hexagondiff.search.Outcome.Ending;

/**
 * Ends a search that no split can advance. Splitting at best shrinks a subproblem to a point, so if
 * the allowances for rounding leave even a point open, there will be no proof.
 */
final class PointCheck {
  /** A check comes after this many subproblems, and then whenever they have grown fourfold. */
  private static final int FIRST = 32;

  /** Neuron splits in a region that is one point get this many subproblems to show their use. */
  private static final int POINT_PATIENCE = 64;

  /** The rest of the region is bounded only to within this factor of the point's bound. */
  private static final double LEAST_ROOM = 0.01;

  private static final int STEPS = 10;

  private final SearchState state;
  private final Bounder bounder;
  private final AttackSchedule attacks;
  private long seen;
  private long due = FIRST;

  PointCheck(Bounder bounder, AttackSchedule attacks) {
    state = bounder.state;
    this.bounder = bounder;
    this.attacks = attacks;
  }

  /**
   * Now and then bounds a subproblem's centre. Returns true if that has shown the proof to be out
   * of reach. It leaves the workspace and the atoms in any state.
   */
  boolean findsObstacle(Subproblem subproblem, ParentBounds parent) {
    Piece piece = subproblem.piece();
    if (seen == 0 && piece.widest() < 0) {
      due = 1;
    }
    if (++seen < due) {
      return false;
    }
    due *= 4;
    double[] centre = piece.centre();
    attacks.probe(piece, centre);
    double bound;
    if (seen >= POINT_PATIENCE && piece.widest() < 0) {
      bound = subproblem.bound();
    } else if (bounder.target.plan.spellsOutRounding() && bounder.target.runtime.isExact()) {
      // A centre may be a tie of some rounding, which says nothing of the points around it.
      return false;
    } else {
      bound = lastingBound(parent, centre);
    }
    if (!(bound >= state.threshold())) {
      return false;
    }
    attacks.lastResort(piece);
    state.giveUp(bound * (1 + Math.max(LEAST_ROOM, state.gap)), Ending.PRECISION);
    return true;
  }

  /** The bound at a point, or NaN unless it would stay open without what relaxations add. */
  private double lastingBound(ParentBounds parent, double[] point) {
    Workspace workspace = bounder.workspace;
    Atoms atoms = bounder.atoms;
    if (workspace.root(point, point) != Pass.LINEARIZED) {
      return Double.NaN;
    }
    double threshold = state.threshold();
    atoms.start(parent);
    bounder.cheapPass();
    atoms.review(threshold, false);
    double relaxations = 0;
    for (int from = 0; from < atoms.open.size() && !bounder.stopped(); from += workspace.block()) {
      atoms.optimiseBlock(atoms.open, from, null, null, STEPS, threshold);
      for (int row = 0; row < Math.min(workspace.block(), atoms.open.size() - from); row++) {
        if (atoms.bound(atoms.open.get(from + row)) >= threshold && !bounder.stopped()) {
          relaxations = Math.max(relaxations, workspace.objectives.splitChoice(row).totalGap());
        }
      }
    }
    double bound = atoms.bound();
    return !bounder.stopped() && bound - 2 * relaxations >= threshold ? bound : Double.NaN;
  }
}
