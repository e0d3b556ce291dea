package org.hexagondiff.search;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.hexagondiff.bound.Workspace;
import org.hexagondiff.bound.op.Pass;
import org.hexagondiff.bound.optimise.Tuning;
import org.hexagondiff.bound.rows.Objective;
import org.hexagondiff.bound.stage.Snapshot;
import org.hexagondiff.bound.stage.Split;
import org.hexagondiff.bound.stage.SplitChoice;
import org.hexagondiff.graph.eval.Evaluator;
import org.hexagondiff.query.Violation;
import org.hexagondiff.search.Outcome.Ending;
import org.hexagondiff.search.Subproblem.Heritage;
import org.jspecify.annotations.Nullable;

/** Solves one subproblem at a time: bounds it in ever dearer rounds, and splits what stays open. */
final class Worker {
  /** An input with this share of the unstable neurons' widths is a better split than any neuron. */
  private static final double CONCENTRATED = 0.15;

  /** Halving a box around a few kinks never ends, whereas cuts along them make the bound exact. */
  private static final int FEW_KINKS = 32;

  /** Within cuts, the multipliers need no steps. */
  private static final int CUT_STEPS = 3;

  private static final int ROOT_STEPS = 30;
  private static final int CHILD_STEPS = 10;
  private static final int GBOUND_STEPS = 5;

  /** A root that may overflow is halved this often, in case its ranges were merely loose. */
  private static final int OVERFLOW_DEPTH = 6;

  /** The bound on the subproblem in hand, and the worst of all that it has closed in this run. */
  volatile double boundInHand = Double.NEGATIVE_INFINITY;

  volatile double boundClosed;

  /** For a distance, the worst bound at which it has closed each atom. */
  final double[] closedAtoms;

  private final Target target;
  private final Workspace workspace;
  private final Atoms atoms;
  private final Hunter hunter;
  private final List<Subproblem> rest = new ArrayList<>();
  private @Nullable Evaluator evaluator;
  private @Nullable Run current;

  Worker(Target target) {
    this.target = target;
    workspace = new Workspace(target.plan, this::stopped);
    atoms = new Atoms(workspace);
    hunter = new Hunter(target.first, target.second, this::stopped);
    closedAtoms = new double[target.distance.atoms().size()];
  }

  void join(Run run, int number) {
    current = run;
    boundClosed = Double.NEGATIVE_INFINITY;
    Arrays.fill(closedAtoms, Double.NEGATIVE_INFINITY);
    hunter.join(number, workspace.work());
  }

  void settle() {
    hunter.settle();
  }

  void leave() {
    current = null;
    rest.clear();
  }

  private Run run() {
    return Objects.requireNonNull(current);
  }

  private boolean stopped() {
    return run().stopped();
  }

  /** Returns subproblems that cover whatever is still open in this one. The list is reused. */
  List<Subproblem> solve(Subproblem subproblem) {
    rest.clear();
    Heritage heritage = subproblem.heritage;
    if (heritage != null) {
      atoms.start(heritage);
      if (closes(subproblem)) {
        return rest;
      }
    }
    switch (run().admit() ? linearize(subproblem) : Pass.STOPPED) {
      case LINEARIZED -> bound(subproblem);
      case OVERFLOW -> overflow(subproblem);
      case STOPPED -> rest.add(subproblem);
      case EMPTY -> requireSplits(subproblem);
    }
    return rest;
  }

  /**
   * Only splits on neurons can leave a box without inputs, so anything else must not pass as a
   * proof.
   */
  private static void requireSplits(Subproblem subproblem) {
    if (subproblem.splits == null) {
      throw new IllegalStateException("the bounds on a neuron contradict each other");
    }
  }

  private Pass linearize(Subproblem subproblem) {
    Heritage heritage = subproblem.heritage;
    if (heritage == null) {
      return workspace.root(subproblem.lower, subproblem.upper);
    }
    Split splits = subproblem.splits;
    int firstStage = splits != null && subproblem.neuronCut ? splits.nextStage() : 0;
    return workspace.child(
        subproblem.lower, subproblem.upper, heritage.gbounds(), splits, firstStage);
  }

  private void overflow(Subproblem subproblem) {
    int input = widest(subproblem);
    if (subproblem.heritage != null || subproblem.depth >= OVERFLOW_DEPTH || input < 0) {
      Arrays.fill(closedAtoms, Double.POSITIVE_INFINITY);
      boundClosed = Double.POSITIVE_INFINITY;
      hunter.lastResort(run(), subproblem);
      run().giveUp(Double.MAX_VALUE, Ending.OVERFLOW);
    } else {
      run().rootHalved();
      rest.add(subproblem.half(input, false, null, subproblem.bound));
      rest.add(subproblem.half(input, true, null, subproblem.bound));
    }
  }

  private void bound(Subproblem subproblem) {
    boolean root = subproblem.heritage == null;
    if (root) {
      startRoot(subproblem);
    }
    cheapPass();
    if (root && run().distance != null && run().distance.metric() == Violation.Metric.LINF) {
      run().rootBounded(boundsOfAtoms(target.differences.size()));
    }
    if (root && atoms.open.notEmpty()) {
      hunter.probe(run(), subproblem, atoms.worstPeak(atoms.open));
    }
    if (closes(subproblem)) {
      return;
    }
    if (root) {
      hunter.open(run(), subproblem);
    } else if (!subproblem.neuronCut) {
      hunter.probe(run(), subproblem, atoms.worstPeak(atoms.critical));
    }
    int input = workspace.shares().largest();
    boolean neuronSplits = run().request.techniques().neuronSplits();
    boolean dominant =
        input >= 0
            && subproblem.canHalve(input)
            && (workspace.shares().share(input) >= CONCENTRATED || !neuronSplits);
    if (dominant && neuronSplits && workspace.isNearlyLinear(FEW_KINKS)) {
      splitNeurons(subproblem, CUT_STEPS);
    } else if (dominant) {
      halve(subproblem, input, atoms.heritage(snapshot(subproblem)), atoms.bound());
    } else if (!root) {
      splitNeurons(
          subproblem,
          workspace.isCut() ? CUT_STEPS : subproblem.splits != null ? CHILD_STEPS : ROOT_STEPS);
    } else if (survivesOptimisation(subproblem)) {
      splitNeurons(subproblem, ROOT_STEPS);
    }
    hunter.keepUp(run(), subproblem, workspace.work());
  }

  private void startRoot(Subproblem subproblem) {
    Violation violation = subproblem.sought.violation();
    if (!(violation instanceof Violation.Distance distance
        && distance.metric() == Violation.Metric.LINF)) {
      run().rootBounded(cheapBounds(target.differences));
    }
    if (violation instanceof Violation.TopOne topOne) {
      TopOneClauses clauses =
          new TopOneClauses(target.pair, logitsAtCentre(subproblem), topOne.confidence());
      atoms.start(clauses.goal(cheapBounds(clauses.challenges())));
    } else if (violation instanceof Violation.Satisfies satisfies) {
      atoms.start(FormulaClauses.goal(target.pair, satisfies.formula()));
    } else {
      atoms.start(target.distance);
    }
  }

  private double[] logitsAtCentre(Subproblem subproblem) {
    if (evaluator == null) {
      evaluator = new Evaluator(target.first);
    }
    double[] centre = new double[subproblem.lower.length];
    for (int i = 0; i < centre.length; i++) {
      centre[i] = 0.5 * (subproblem.lower[i] + subproblem.upper[i]);
    }
    evaluator.evaluate(centre);
    return evaluator.values(target.first.logits());
  }

  private double[] cheapBounds(List<Objective> objectives) {
    atoms.start(Goal.anyOf(objectives));
    cheapPass();
    return boundsOfAtoms(objectives.size());
  }

  private double[] boundsOfAtoms(int count) {
    double[] bounds = new double[count];
    for (int atom = 0; atom < count; atom++) {
      bounds[atom] = atoms.bound(atom);
    }
    return bounds;
  }

  private void cheapPass() {
    for (int from = 0;
        from < atoms.open.size() && (from == 0 || !stopped());
        from += workspace.block()) {
      atoms.boundBlock(atoms.open, from);
    }
  }

  private void optimise(Subproblem subproblem, int steps) {
    for (int from = 0; from < atoms.critical.size() && !stopped(); from += workspace.block()) {
      atoms.optimiseBlock(atoms.critical, from, subproblem.splits, null, steps, run().threshold());
    }
  }

  /** Optimises a root's last rows, then its gbounds, and returns whether it is still open. */
  private boolean survivesOptimisation(Subproblem root) {
    if (!run().request.techniques().optimisation()) {
      return true;
    }
    optimise(root, ROOT_STEPS);
    hunter.keepUp(run(), root, workspace.work());
    if (closes(root)) {
      return false;
    }
    if (workspace.optimiseGbounds(root.lower, root.upper, GBOUND_STEPS) != Pass.LINEARIZED) {
      // Only a stop can cut this short, since the same box has just passed. The bounds so far still
      // count.
      abandon();
      run().giveUp(Double.NEGATIVE_INFINITY, Ending.PRECISION);
      return false;
    }
    hunter.keepUp(run(), root, workspace.work());
    return true;
  }

  /** Optimises the critical atoms, and gives each that stays open a search of its own. */
  private void splitNeurons(Subproblem subproblem, int mostSteps) {
    Request.Techniques techniques = run().request.techniques();
    Tuning warm =
        subproblem.heritage == null || !techniques.optimisation()
            ? null
            : subproblem.heritage.tuning();
    int steps = techniques.optimisation() ? mostSteps : 1;
    double threshold = run().threshold();
    Snapshot gbounds = null;
    // Reviewed against the same threshold, the critical atoms' alternatives cover all that is open.
    review(subproblem, threshold);
    for (int from = 0; from < atoms.critical.size(); from += workspace.block()) {
      int rows = Math.min(workspace.block(), atoms.critical.size() - from);
      boolean bounded = !stopped();
      if (bounded) {
        atoms.optimiseBlock(atoms.critical, from, subproblem.splits, warm, steps, threshold);
      }
      for (int row = 0; row < rows; row++) {
        int atom = atoms.critical.get(from + row);
        if (atoms.bound(atom) < threshold) {
          close(atom);
          continue;
        }
        gbounds = gbounds == null ? snapshot(subproblem) : gbounds;
        if (bounded) {
          split(
              subproblem,
              atom,
              row,
              threshold,
              atoms.heritage(atom, threshold, gbounds, workspace.tuning(row)));
        } else {
          rest.add(
              subproblem.again(atoms.heritage(atom, threshold, gbounds, null), atoms.bound(atom)));
        }
      }
    }
  }

  private void split(
      Subproblem subproblem, int atom, int row, double threshold, Heritage heritage) {
    double bound = atoms.bound(atom);
    double[] slopes = workspace.slopes(row);
    hunter.probe(run(), subproblem, workspace.peak(row));
    SplitChoice choice = workspace.splitChoice(row);
    // The bound is all but attained, at a point that is a violation or would be one but for
    // rounding.
    boolean attained =
        choice.totalGap() <= 1e-3 * (bound - threshold)
            && workspace.attainedWithinConstraints(row)
            && !target.plan.spellsOutRounding();
    // An atom that holds is no violation yet if a disjunction beside it may fail.
    boolean partial = attained && atoms.besideChoice(atom);
    if (partial && !subproblem.expands()) {
      rest.add(subproblem.expanded(heritage, bound));
      return;
    }
    List<Split> sides =
        run().request.techniques().neuronSplits() && !attained
            ? choice.after(subproblem.splits)
            : List.of();
    for (Split side : sides) {
      rest.add(subproblem.side(side, heritage, bound));
    }
    if (sides.isEmpty()) {
      int input = partial ? widest(subproblem) : attained ? -1 : steepest(subproblem, slopes);
      if (input >= 0) {
        halve(subproblem, input, heritage, bound);
        return;
      }
      close(atom);
      hunter.lastResort(run(), subproblem);
      run().giveUp(bound, Ending.PRECISION);
    }
  }

  /**
   * The input over whose range a row changes most, or else the widest; -1 if none can be halved.
   */
  private static int steepest(Subproblem subproblem, double[] slopes) {
    int best = -1;
    double most = -1;
    for (int input = 0; input < slopes.length; input++) {
      double change =
          (Math.abs(slopes[input]) + 1e-100) * (subproblem.upper[input] - subproblem.lower[input]);
      if (change > most && subproblem.canHalve(input)) {
        best = input;
        most = change;
      }
    }
    return best;
  }

  private static int widest(Subproblem subproblem) {
    return steepest(subproblem, new double[subproblem.lower.length]);
  }

  private void halve(Subproblem subproblem, int input, Heritage heritage, double bound) {
    rest.add(subproblem.half(input, false, heritage, bound));
    rest.add(subproblem.half(input, true, heritage, bound));
  }

  private Snapshot snapshot(Subproblem subproblem) {
    return workspace.snapshot(subproblem.heritage == null ? null : subproblem.heritage.gbounds());
  }

  /**
   * Closes the atoms that are below the threshold, and returns whether that refutes the violation.
   */
  private boolean closes(Subproblem subproblem) {
    review(subproblem, run().threshold());
    boundInHand = atoms.bound();
    run().bounded();
    return atoms.open.isEmpty();
  }

  private void review(Subproblem subproblem, double threshold) {
    for (int k = 0; k < atoms.open.size(); k++) {
      if (atoms.bound(atoms.open.get(k)) < threshold) {
        close(atoms.open.get(k));
      }
    }
    atoms.review(threshold, subproblem.expands());
  }

  private void abandon() {
    for (int k = 0; k < atoms.open.size(); k++) {
      close(atoms.open.get(k));
    }
  }

  private void close(int atom) {
    if (run().distance != null) {
      closedAtoms[atom] = Math.max(closedAtoms[atom], atoms.bound(atom));
      boundClosed = Math.max(boundClosed, atoms.bound(atom));
    }
  }
}
