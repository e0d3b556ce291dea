package org.hexagondiff.search;

import java.util.ArrayList;
import java.util.List;
import org.hexagondiff.bound.Workspace;
import org.hexagondiff.bound.op.Pass;
import org.hexagondiff.bound.stage.Snapshot;
import org.hexagondiff.bound.stage.Split;
import org.hexagondiff.search.Outcome.Ending;
import org.hexagondiff.search.Subproblem.Change;
import org.hexagondiff.search.schedule.Frontier;
import org.hexagondiff.search.schedule.Supervisor;
import org.hexagondiff.search.schedule.WorkerPool;

/** Solves one subproblem at a time: bounds it in ever dearer rounds, and splits what stays open. */
final class Worker implements WorkerPool.Worker<Subproblem> {
  /** Within cuts, the multipliers need no steps. */
  private static final int CUT_STEPS = 3;

  private static final int ROOT_STEPS = 30;
  private static final int CHILD_STEPS = 10;
  private static final int CLIPPED_STEPS = 5;
  private static final int GBOUND_STEPS = 5;

  /** A root that may overflow is halved this often, in case its ranges were merely loose. */
  private static final int OVERFLOW_DEPTH = 6;

  /** Once a proof is out of reach, counterexamples get this many times the subproblems so far. */
  private static final int AFTERMATH = 16;

  private final Target target;
  private final WorkerMemory memory;
  private final Request.Techniques techniques;
  private final SearchState state;
  private final Supervisor supervisor;
  private final Frontier.Hand hand;
  private final Workspace workspace;
  private final Atoms atoms;
  private final Bounder bounder;
  private final Picker picker;
  private final Splitter splitter;
  private final AttackSchedule attacks;
  private final PointCheck pointCheck;
  private final Observer observer;

  /** The other threads have nothing to take while a lone root is in hand. */
  private final int rootThreads;

  private final List<Subproblem> rest = new ArrayList<>();

  Worker(
      Target target,
      WorkerMemory memory,
      Request request,
      SearchState state,
      Supervisor supervisor,
      Frontier.Hand hand,
      int number) {
    this.target = target;
    this.memory = memory;
    this.state = state;
    this.supervisor = supervisor;
    this.hand = hand;
    rootThreads = request.routes().size() == 1 ? request.quota().threads() : 1;
    techniques = request.techniques();
    observer = request.observer();
    memory.serve(supervisor::stopped);
    workspace = memory.workspace;
    atoms = memory.atoms;
    bounder = new Bounder(target, memory, state, observer);
    picker = new Picker(workspace, techniques.neuronSplits());
    attacks = new AttackSchedule(memory, state, techniques.attack(), target.attacks, number);
    splitter = new Splitter(techniques, bounder, attacks, rest);
    pointCheck = new PointCheck(bounder, attacks);
  }

  /** Has a violation that was seen but not yet reported judged. */
  void settle() {
    attacks.settle();
  }

  void leave() {
    attacks.leave();
    memory.rest();
    target.giveBack(memory);
  }

  /** Returns subproblems that cover whatever is still open in this one. */
  @Override
  public List<Subproblem> solve(Subproblem subproblem) {
    rest.clear();
    if (staysOpen(subproblem)) {
      linearize(subproblem);
    }
    observer.replaced(subproblem, rest);
    return rest;
  }

  /** Takes up a subproblem, whose cached bounds may close it now that the threshold has risen. */
  private boolean staysOpen(Subproblem subproblem) {
    ParentBounds parent = subproblem.parent();
    if (parent == null) {
      return true;
    }
    if (pointCheck.findsObstacle(subproblem, parent) && !state.measures()) {
      supervisor.limitJobs(AFTERMATH * supervisor.jobs());
    }
    atoms.start(parent);
    return !closes(subproblem.piece());
  }

  private void linearize(Subproblem subproblem) {
    workspace.useThreads(subproblem.piece().depth() == 0 ? rootThreads : 1);
    switch (supervisor.admit() ? bounder.linearize(subproblem) : Pass.STOPPED) {
      case LINEARIZED -> bound(subproblem);
      case OVERFLOW -> overflow(subproblem);
      case STOPPED -> putBack(subproblem);
      case EMPTY -> requireSplits(subproblem.piece());
    }
  }

  /** Even a root that gets no bound has its centre evaluated. */
  private void putBack(Subproblem subproblem) {
    if (subproblem.isRoot()) {
      attacks.lastGlance(subproblem.piece());
    }
    rest.add(subproblem);
  }

  /** Only splits on neurons can leave a box without inputs, so nothing else passes as a proof. */
  private static void requireSplits(Piece piece) {
    if (piece.splits() == null) {
      throw new IllegalStateException("the bounds on a neuron contradict each other");
    }
  }

  private void overflow(Subproblem subproblem) {
    Piece piece = subproblem.piece();
    int input = piece.widest();
    state.overflowing = workspace.overflowing();
    if (!subproblem.isRoot() || piece.depth() >= OVERFLOW_DEPTH || input < 0) {
      bounder.account.closeUnbounded();
      attacks.lastResort(piece);
      state.giveUp(Double.MAX_VALUE, Ending.OVERFLOW);
    } else {
      Resumer.halveRoot(subproblem, input, rest);
      state.addRoots(rest.size() - 1);
    }
  }

  private void bound(Subproblem subproblem) {
    Piece piece = subproblem.piece();
    if (subproblem.isRoot()) {
      bounder.boundRoot(piece);
      if (atoms.open.notEmpty()) {
        attacks.probe(piece, atoms.worstPeak(atoms.open));
      }
    } else {
      bounder.cheapPass();
    }
    if (closes(piece) || (workspace.isRough() && !survivesAllRows(piece))) {
      return;
    }
    if (subproblem.isRoot()) {
      attacks.open(piece);
    } else if (subproblem.change() != Change.SPLIT) {
      attacks.probe(piece, atoms.worstPeak(atoms.critical));
    }
    if (techniques.neuronSplits()
        && subproblem.routes().isEmpty()
        && splitter.splitMask(subproblem)) {
      attacks.keepUp(piece);
      return;
    }
    Picker.Move move = picker.pick(piece);
    if (move != Picker.Move.OPTIMISE || !subproblem.isRoot() || survivesOptimisation(piece)) {
      split(subproblem, move);
    }
    attacks.keepUp(piece);
  }

  private void split(Subproblem subproblem, Picker.Move move) {
    if (!subproblem.routes().isEmpty()) {
      Resumer.follow(subproblem, target, bounder, rest);
    } else if (move == Picker.Move.HALVE) {
      splitter.halve(subproblem, picker.inputs(excess()));
    } else {
      splitter.splitNeurons(subproblem, steps(subproblem, move));
    }
  }

  private int steps(Subproblem subproblem, Picker.Move move) {
    if (move == Picker.Move.CUT || (workspace.isCut() && workspace.shares().areFew())) {
      return CUT_STEPS;
    }
    // The end of a route has splits, but nothing of what the optimiser found on the way there.
    Split splits = subproblem.piece().splits();
    if (splits == null || subproblem.change() == Change.ROUTE) {
      return ROOT_STEPS;
    }
    return splits.clip == null ? CHILD_STEPS : CLIPPED_STEPS;
  }

  /** How many times too large the bound is, or 0 if no fixed limit says so. */
  private double excess() {
    double threshold = state.threshold();
    return state.distance == null || state.measures() || threshold <= 0
        ? 0
        : atoms.bound() / threshold;
  }

  /** Repeats a rough root's pass in full, as one more job, and returns whether it is still open. */
  private boolean survivesAllRows(Piece root) {
    ParentBounds known = atoms.saveOpen(workspace.snapshot(null));
    if (supervisor.stopped() || !supervisor.admit() || bounder.fullRoot(root) != Pass.LINEARIZED) {
      rest.add(Subproblem.child(root, known, Change.BOX, atoms.bound()));
      return false;
    }
    bounder.cheapPass();
    return !closes(root);
  }

  /** Optimises a root's last rows, then its gbounds, and returns whether it is still open. */
  private boolean survivesOptimisation(Piece root) {
    if (!techniques.optimisation()) {
      // Choosing a split costs a tenth of a large root, for parts that would never be bounded.
      boolean splits = supervisor.admitsMore() || !target.plan.isLarge();
      if (!splits) {
        rest.add(
            Subproblem.child(
                root, atoms.saveOpen(workspace.snapshot(null)), Change.BOX, atoms.bound()));
      }
      return splits;
    }
    bounder.optimise(root, ROOT_STEPS);
    attacks.keepUp(root);
    if (closes(root)) {
      return false;
    }
    Snapshot gbounds = workspace.snapshot(null);
    if (bounder.optimiseGbounds(root, GBOUND_STEPS) != Pass.LINEARIZED) {
      // Only a stop can cut this short, since the same box has just passed. The bounds so far still
      // count.
      rest.add(Subproblem.child(root, atoms.saveOpen(gbounds), Change.BOX, atoms.bound()));
      return false;
    }
    attacks.keepUp(root);
    return true;
  }

  /** Closes the atoms that are below the threshold, and returns whether none is left open. */
  private boolean closes(Piece piece) {
    bounder.review(piece, state.threshold());
    hand.setBound(atoms.bound());
    supervisor.bounded();
    return atoms.open.isEmpty();
  }
}
