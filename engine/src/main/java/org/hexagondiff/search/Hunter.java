package org.hexagondiff.search;

import java.util.function.BooleanSupplier;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.query.Case;
import org.hexagondiff.search.attack.Attack;
import org.jspecify.annotations.Nullable;

/**
 * Spends on counterexamples in proportion to the proof's effort, so an easy proof pays almost
 * nothing.
 */
final class Hunter {
  /**
   * The attack's work beside the prover's; more where the difference found is half of the answer.
   */
  private static final double SHARE = 0.05;

  private static final double MEASURING_SHARE = 0.2;

  /** Evaluations for a root that the cheap pass leaves open, before anything dearer is tried. */
  private static final int OPENING = 8;

  /** Evaluations for the moment when it turns out that there will be no proof. */
  private static final int LAST_RESORT = 2000;

  /**
   * One evaluation with a gradient uses each weight twice, and far less efficiently than a block
   * does.
   */
  private static final int WORK_PER_WEIGHT = 6;

  private final Attack attack;
  private final BooleanSupplier stop;
  private final double evaluationWork;
  private @Nullable Case current;
  private long seed;
  private long paidUpTo;
  private boolean resorted;

  Hunter(Graph first, Graph second, BooleanSupplier stop) {
    attack = new Attack(first, second);
    this.stop = stop;
    evaluationWork = WORK_PER_WEIGHT * (weights(first) + weights(second));
  }

  private static double weights(Graph graph) {
    double weights = 0;
    for (int tensor = 0; tensor < graph.nodes().size(); tensor++) {
      Layer layer = graph.layer(tensor);
      weights += 8.0 * layer.size();
      if (layer instanceof Layer.Dense dense) {
        weights += dense.weights().length;
      } else if (layer instanceof Layer.Convolution convolution) {
        weights += (double) convolution.weights().length * convolution.window().outputPositions();
      }
    }
    return weights;
  }

  /** Starts a run, at this reading of the prover's work. */
  void join(int worker, long work) {
    current = null;
    seed = (long) worker << Integer.SIZE;
    paidUpTo = work;
    resorted = false;
  }

  @SuppressWarnings("ReferenceEquality") // A run makes each case once.
  private boolean turnTo(Run run, Subproblem subproblem) {
    if (!run.request.techniques().attack()) {
      return false;
    }
    if (subproblem.sought != current) {
      current = subproblem.sought;
      attack.begin(current, run.findings, seed++, stop);
    }
    return true;
  }

  void probe(Run run, Subproblem subproblem, double[] point) {
    if (turnTo(run, subproblem)) {
      attack.probe(point);
    }
  }

  void open(Run run, Subproblem subproblem) {
    if (turnTo(run, subproblem)) {
      attack.search(OPENING);
    }
  }

  /** Searches for as long as the prover's work since the last time has paid for. */
  void keepUp(Run run, Subproblem subproblem, long work) {
    double share = run.measures() ? MEASURING_SHARE : SHARE;
    long evaluations = (long) ((work - paidUpTo) * share / evaluationWork);
    if (evaluations >= OPENING && turnTo(run, subproblem)) {
      paidUpTo = work;
      attack.search(evaluations);
    }
  }

  void lastResort(Run run, Subproblem subproblem) {
    if (!resorted && turnTo(run, subproblem)) {
      resorted = true;
      attack.search(LAST_RESORT);
    }
  }

  void settle() {
    if (current != null) {
      attack.settle();
    }
  }
}
