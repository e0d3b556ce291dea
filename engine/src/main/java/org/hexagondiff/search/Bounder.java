package org.hexagondiff.search;

import java.util.List;
import org.hexagondiff.bound.Workspace;
import org.hexagondiff.bound.op.Pass;
import org.hexagondiff.bound.optimise.Tuning;
import org.hexagondiff.bound.rows.Clip;
import org.hexagondiff.bound.rows.Objective;
import org.hexagondiff.bound.stage.Snapshot;
import org.hexagondiff.bound.stage.Split;
import org.hexagondiff.search.property.Criterion;
import org.hexagondiff.search.property.Goal;
import org.jspecify.annotations.Nullable;

/** Bounds the atoms of the subproblem in hand, and books those that close. */
final class Bounder implements Criterion.Root {
  final Workspace workspace;
  final Atoms atoms;
  final Target target;
  private final WorkerMemory memory;
  final SearchState state;
  final SearchState.Account account;
  private final Observer observer;

  Bounder(Target target, WorkerMemory memory, SearchState state, Observer observer) {
    this.observer = observer;
    this.target = target;
    this.memory = memory;
    this.state = state;
    workspace = memory.workspace;
    atoms = memory.atoms;
    account = state.newAccount();
  }

  boolean stopped() {
    return memory.stopped();
  }

  /** Finds the subproblem's gbounds and dbounds. */
  Pass linearize(Subproblem subproblem) {
    return observed(subproblem.piece(), pass(subproblem));
  }

  /** Repeats a root's pass, with gradient steps for the rows of every gbound. */
  Pass optimiseGbounds(Piece root, int steps) {
    return observed(root, workspace.optimiseGbounds(root.lower(), root.upper(), steps));
  }

  private Pass observed(Piece piece, Pass pass) {
    observer.passed(piece, pass, workspace);
    return pass;
  }

  /** Repeats a root's pass, with the rows that it left out for the sake of an early bound. */
  Pass fullRoot(Piece root) {
    return observed(root, workspace.root(root.lower(), root.upper()));
  }

  /** Only in the maximum norm do later bounds replace all that the first one books. */
  private Pass firstRoot(Piece root) {
    if (state.seeksMaximumNorm()) {
      Pass pass = workspace.quickRoot(root.lower(), root.upper());
      if (workspace.wasCutShort()) {
        state.cutShort = true;
      }
      if (pass != Pass.OVERFLOW || !workspace.isRough()) {
        return pass;
      }
    }
    return workspace.root(root.lower(), root.upper());
  }

  private Pass pass(Subproblem subproblem) {
    Piece piece = subproblem.piece();
    ParentBounds parent = subproblem.parent();
    if (parent == null) {
      return firstRoot(piece);
    }
    Split splits = piece.splits();
    if (subproblem.change() == Subproblem.Change.ROUTE) {
      return workspace.replay(piece.lower(), piece.upper(), parent.gbounds(), splits);
    }
    int firstStage =
        splits != null && subproblem.change() == Subproblem.Change.SPLIT ? splits.nextStage() : 0;
    return workspace.child(piece.lower(), piece.upper(), parent.gbounds(), splits, firstStage);
  }

  /** Makes a linearized root's goal, and gives its atoms and the outputs their first bounds. */
  void boundRoot(Piece root) {
    if (!state.seeksMaximumNorm()) {
      state.rootBounded(cheapBounds(target.differences));
    }
    atoms.start(Criterion.of(root.sought().violation()).goal(target.pair, root.centre(), this));
    cheapPass();
    if (state.seeksMaximumNorm()) {
      state.rootBounded(atoms.bounds());
    }
  }

  @Override
  public Goal distance() {
    return target.distance;
  }

  @Override
  public double[] logits(double[] input) {
    return memory.logits(input);
  }

  @Override
  public double[] cheapBounds(List<Objective> objectives) {
    atoms.start(Goal.anyOf(objectives));
    cheapPass();
    return atoms.bounds();
  }

  /** Bounds every open atom with the lines and planes that all rows share. */
  void cheapPass() {
    for (int from = 0;
        from < atoms.open.size() && (from == 0 || !stopped());
        from += workspace.block()) {
      atoms.boundBlock(atoms.open, from);
    }
  }

  /** Takes gradient steps for every critical atom. */
  void optimise(Piece piece, int steps) {
    for (int from = 0; from < atoms.critical.size() && !stopped(); from += workspace.block()) {
      optimiseBlock(piece, from, null, steps, state.threshold());
    }
  }

  void optimiseBlock(Piece piece, int from, @Nullable Tuning warm, int steps, double threshold) {
    atoms.optimiseBlock(atoms.critical, from, piece.splits(), warm, steps, threshold);
    observer.bounded(piece, atoms);
  }

  /** Saves the gbounds of the last pass, for the subproblem's parts. */
  Snapshot snapshot(Subproblem subproblem) {
    ParentBounds parent = subproblem.parent();
    return workspace.snapshot(parent == null ? null : parent.gbounds());
  }

  /** Closes the atoms that are below the threshold, and lists the open and critical ones anew. */
  void review(Piece piece, double threshold) {
    observer.bounded(piece, atoms);
    for (int k = 0; k < atoms.open.size(); k++) {
      if (atoms.bound(atoms.open.get(k)) < threshold) {
        close(atoms.open.get(k));
      }
    }
    atoms.review(threshold, piece.expands());
  }

  /** Closes an atom outside the half-space in which its last row reaches the threshold. */
  @Nullable Clip clip(int atom, int row, double threshold) {
    double level = Math.nextDown(threshold);
    Clip clip = workspace.affordsClip() ? workspace.objectives.clip(row, level) : null;
    if (clip != null && state.distance != null) {
      account.close(atom, level);
    }
    return clip;
  }

  /** Books an atom's bound as the last word on it here. */
  void close(int atom) {
    if (state.distance != null) {
      account.close(atom, atoms.bound(atom));
    }
  }
}
