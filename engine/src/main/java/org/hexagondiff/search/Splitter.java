package org.hexagondiff.search;

import java.util.List;
import org.eclipse.collections.api.list.primitive.IntList;
import org.eclipse.collections.impl.list.mutable.primitive.IntArrayList;
import org.hexagondiff.bound.Workspace;
import org.hexagondiff.bound.optimise.Tuning;
import org.hexagondiff.bound.stage.Snapshot;
import org.hexagondiff.bound.stage.Split;
import org.hexagondiff.bound.stage.SplitChoice;
import org.hexagondiff.search.Outcome.Ending;
import org.hexagondiff.search.Subproblem.Change;

/** Cuts what is open of a bounded subproblem into parts, or gives it up if no cut can help. */
final class Splitter {
  /** A guess at how much of the threshold lies between a box and one side of a step in it. */
  private static final double MASK_GAIN = 0.05;

  private static final int LAST_KINKS = 8;

  private final Target target;
  private final Request.Techniques techniques;
  private final SearchState state;
  private final Bounder bounder;
  private final AttackSchedule attacks;
  private final Workspace workspace;
  private final Atoms atoms;
  private final List<Subproblem> parts;

  /** Makes one that adds what it cuts to {@code parts}. */
  Splitter(
      Request.Techniques techniques,
      Bounder bounder,
      AttackSchedule attacks,
      List<Subproblem> parts) {
    target = bounder.target;
    this.techniques = techniques;
    state = bounder.state;
    this.bounder = bounder;
    this.attacks = attacks;
    this.parts = parts;
    workspace = bounder.workspace;
    atoms = bounder.atoms;
  }

  /** Halves the box along each of these inputs in turn, for all open atoms together. */
  void halve(Subproblem subproblem, IntList inputs) {
    ParentBounds known = atoms.saveOpen(bounder.snapshot(subproblem));
    halve(subproblem.piece(), inputs, 0, known, atoms.bound());
  }

  private void halve(Piece piece, IntList inputs, int done, ParentBounds known, double bound) {
    if (done == inputs.size() || !piece.canHalve(inputs.get(done))) {
      parts.add(Subproblem.child(piece, known, Change.BOX, bound));
    } else {
      halve(piece.half(inputs.get(done), false), inputs, done + 1, known, bound);
      halve(piece.half(inputs.get(done), true), inputs, done + 1, known, bound);
    }
  }

  /** Splits a step that leaves a mask undecided, and returns whether there was one. */
  boolean splitMask(Subproblem subproblem) {
    Piece piece = subproblem.piece();
    double gain = MASK_GAIN * (state.threshold() > 0 ? state.threshold() : 1);
    List<Split> sides = workspace.maskSplit(piece.splits(), gain);
    if (!sides.isEmpty()) {
      ParentBounds known = atoms.saveOpen(bounder.snapshot(subproblem));
      for (Split side : sides) {
        parts.add(
            Subproblem.child(
                piece.side(side, target.fingerprint), known, Change.SPLIT, atoms.bound()));
      }
    }
    return !sides.isEmpty();
  }

  /** Optimises the critical atoms, and gives each that stays open a search of its own. */
  void splitNeurons(Subproblem subproblem, int mostSteps) {
    ParentBounds parent = subproblem.parent();
    Tuning warm = parent == null || !techniques.optimisation() ? null : parent.tuning();
    int steps = techniques.optimisation() ? mostSteps : 1;
    double threshold = state.threshold();
    Snapshot gbounds = null;
    Piece others = subproblem.piece();
    // Reviewed against the same threshold, the critical atoms' alternatives cover all that is open.
    bounder.review(others, threshold);
    for (int from = 0; from < atoms.critical.size(); from += workspace.block()) {
      int rows = Math.min(workspace.block(), atoms.critical.size() - from);
      boolean bounded = !bounder.stopped();
      if (bounded) {
        bounder.optimiseBlock(others, from, warm, steps, threshold);
      }
      for (int row = 0; row < rows; row++) {
        int atom = atoms.critical.get(from + row);
        if (atoms.bound(atom) < threshold) {
          bounder.close(atom);
          continue;
        }
        gbounds = gbounds == null ? bounder.snapshot(subproblem) : gbounds;
        Piece piece = others;
        if (atoms.critical.size() > 1) {
          Decision pursued = new Decision.Alternative(atom, true, atoms.goal().fingerprint());
          piece = others.noting(pursued);
          others = others.noting(pursued.opposite());
        }
        ParentBounds known =
            atoms.saveAlternative(
                atom, threshold, gbounds, bounded ? workspace.objectives.tuning(row) : null);
        if (bounded) {
          split(piece, atom, row, threshold, known);
        } else {
          parts.add(Subproblem.child(piece, known, Change.BOX, atoms.bound(atom)));
        }
      }
    }
  }

  /** The gaps are only estimates, whereas a few more cuts make the bound exact. */
  private boolean cutsCanSettle() {
    return workspace.isCut() && workspace.kinks() > 0 && workspace.isNearlyLinear(LAST_KINKS);
  }

  private void split(Piece piece, int atom, int row, double threshold, ParentBounds known) {
    double bound = atoms.bound(atom);
    double[] slopes = workspace.objectives.slopes(row);
    attacks.probe(piece, workspace.objectives.peak(row));
    SplitChoice choice = workspace.objectives.splitChoice(row);
    // The bound is all but attained, at a point that is a violation or would be one but for
    // rounding.
    boolean attained =
        choice.totalGap() <= 1e-3 * (bound - threshold)
            && workspace.objectives.attainedWithinConstraints(row, bound - threshold)
            && !target.plan.spellsOutRounding()
            && !cutsCanSettle();
    // An atom that holds is no violation yet if a disjunction beside it may fail.
    boolean partial = attained && atoms.goal().condition().besideChoice(atom);
    if (partial && !piece.expands()) {
      parts.add(Subproblem.child(piece.expanded(), known, Change.BOX, bound));
      return;
    }
    List<Split> sides =
        techniques.neuronSplits() && !attained
            ? choice.after(piece.splits(), bounder.clip(atom, row, threshold))
            : List.of();
    for (Split side : sides) {
      parts.add(Subproblem.child(piece.side(side, target.fingerprint), known, Change.SPLIT, bound));
    }
    if (sides.isEmpty()) {
      int input = partial ? piece.widest() : attained ? -1 : piece.steepest(slopes);
      if (input >= 0) {
        halve(piece, IntArrayList.newListWith(input), 0, known, bound);
        return;
      }
      bounder.close(atom);
      attacks.lastResort(piece);
      state.giveUp(bound, Ending.PRECISION);
    }
  }
}
