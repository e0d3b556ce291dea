package org.hexagondiff.search;

import java.util.ArrayList;
import java.util.List;
import org.hexagondiff.bound.stage.Snapshot;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.search.property.Goal;

/**
 * Turns routes back into subproblems, below a root that has just been bounded. A decision that was
 * numbered under another pairing or goal is left out, which is sound, since it only narrows.
 */
final class Resumer {
  private Resumer() {}

  /** The root from which these routes, which all pass through it, go on. */
  static Subproblem root(Piece piece, List<Route> routes) {
    for (Route route : routes) {
      if (route.decisions().size() <= piece.depth()) {
        return Subproblem.root(piece, List.of());
      }
    }
    return Subproblem.root(piece, routes);
  }

  /** Replaces a root that may overflow by those of its halves that are asked about. */
  static void halveRoot(Subproblem root, int input, List<Subproblem> roots) {
    Piece piece = root.piece();
    List<Route> below = new ArrayList<>();
    List<Route> above = new ArrayList<>();
    for (Route route : root.routes()) {
      if (route.decisions().get(piece.depth()) instanceof Decision.HalfBox half
          && half.input() == input) {
        (half.above() ? above : below).add(route);
      }
    }
    boolean whole = root.routes().isEmpty() || below.size() + above.size() < root.routes().size();
    if (whole || !below.isEmpty()) {
      roots.add(root(piece.half(input, false), whole ? List.of() : below));
    }
    if (whole || !above.isEmpty()) {
      roots.add(root(piece.half(input, true), whole ? List.of() : above));
    }
  }

  /** Adds the subproblem at the end of each of a root's routes. */
  static void follow(Subproblem root, Target target, Bounder bounder, List<Subproblem> parts) {
    Snapshot gbounds = bounder.snapshot(root);
    Atoms atoms = bounder.atoms;
    ParentBounds all = atoms.saveOpen(gbounds);
    for (Route route : root.routes()) {
      atoms.start(all);
      Piece piece = root.piece();
      List<Decision> decisions = route.decisions();
      for (Decision decision : decisions.subList(piece.depth(), decisions.size())) {
        piece = apply(decision, piece, target, bounder);
      }
      parts.add(
          Subproblem.child(piece, atoms.saveOpen(gbounds), Subproblem.Change.ROUTE, atoms.bound()));
    }
  }

  private static Piece apply(Decision decision, Piece piece, Target target, Bounder bounder) {
    if (decision instanceof Decision.HalfBox half) {
      require(half.input() >= 0 && half.input() < piece.lower().length);
      require(piece.canHalve(half.input()));
      return piece.half(half.input(), half.above());
    }
    Goal goal = bounder.atoms.goal();
    if (decision instanceof Decision.Neuron neuron && neuron.plan() == target.fingerprint) {
      return piece.side(bounder.workspace.split(neuron.choice(), piece.splits()), neuron.plan());
    }
    if (decision instanceof Decision.Alternative choice && choice.goal() == goal.fingerprint()) {
      require(choice.atom() >= 0 && choice.atom() < goal.atoms().size());
      bounder.atoms.narrow(choice.atom(), choice.pursued());
    }
    return piece.noting(decision);
  }

  static void require(boolean fits) {
    if (!fits) {
      throw new Refusal("a part's decisions do not fit these networks and this question");
    }
  }
}
