package org.hexagondiff.search;

import java.util.List;
import org.hexagondiff.bound.Workspace;
import org.hexagondiff.bound.op.Pass;
import org.hexagondiff.search.sweep.SweepObserver;

/** Hears of each step that could lose a counterexample, so that tests can follow a known one. */
public interface Observer extends SweepObserver {
  Observer NONE = new Observer() {};

  default void began(Target target, SearchState state) {}

  default void passed(Piece piece, Pass pass, Workspace workspace) {}

  default void bounded(Piece piece, Atoms atoms) {}

  default void replaced(Subproblem subproblem, List<Subproblem> rest) {}
}
