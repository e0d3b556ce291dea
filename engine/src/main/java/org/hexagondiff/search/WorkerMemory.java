package org.hexagondiff.search;

import java.util.function.BooleanSupplier;
import org.hexagondiff.bound.Plan;
import org.hexagondiff.bound.Workspace;
import org.hexagondiff.eval.Evaluator;
import org.hexagondiff.graph.Graph;
import org.jspecify.annotations.Nullable;

/** The working memory of one thread, which stays warm from run to run. */
final class WorkerMemory {
  private static final BooleanSupplier IDLE = () -> true;

  final Workspace workspace;
  final Atoms atoms;
  private final Graph first;
  private @Nullable Evaluator evaluator;
  private BooleanSupplier stop = IDLE;

  WorkerMemory(Plan plan, Graph first) {
    this.first = first;
    workspace = new Workspace(plan, this::stopped);
    atoms = new Atoms(workspace);
  }

  /** Serves a run, whose long steps give up once {@code runStopped} is true. */
  void serve(BooleanSupplier runStopped) {
    stop = runStopped;
  }

  /** Lets go of the run. */
  void rest() {
    stop = IDLE;
  }

  boolean stopped() {
    return stop.getAsBoolean();
  }

  /** The first network's logits at an input. The array is reused. */
  double[] logits(double[] input) {
    if (evaluator == null) {
      evaluator = new Evaluator(first);
    }
    evaluator.evaluate(input);
    return evaluator.values(first.logits());
  }
}
