package org.hexagondiff.search.attack;

import org.hexagondiff.eval.Enclosure;
import org.hexagondiff.eval.Evaluator;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Prefix;
import org.hexagondiff.query.Violation;
import org.hexagondiff.search.property.AttackGoal;
import org.jspecify.annotations.Nullable;

/** Decides whether an apparent violation is real, and whether a float32 runtime would show it. */
final class Judge {
  private final Graph first;
  private final Graph second;
  private final Evaluator firstEvaluator;
  private final Evaluator secondEvaluator;
  private final Evaluator firstNetwork;
  private final Evaluator secondNetwork;

  /**
   * A real violation.
   *
   * @param sturdy whether it is expected to show in a float32 runtime too
   */
  record Ruling(Sample sample, boolean sturdy) {}

  /** The evaluators may be in use elsewhere on this thread: judging keeps their values. */
  Judge(Graph first, Graph second, Evaluator firstEvaluator, Evaluator secondEvaluator) {
    this.first = first;
    this.second = second;
    this.firstEvaluator = firstEvaluator;
    this.secondEvaluator = secondEvaluator;
    firstNetwork = first.prefix() == null ? firstEvaluator : Evaluator.withoutPrefix(first);
    secondNetwork = second.prefix() == null ? secondEvaluator : Evaluator.withoutPrefix(second);
  }

  /** Null unless the violation is proved, for the real functions, at a point of the enclosure. */
  @Nullable Ruling examine(Violation sought, AttackGoal goal, Enclosure input) {
    Enclosure[] xs = firstEvaluator.enclose(input);
    Enclosure[] ys = secondEvaluator.enclose(input);
    Enclosure x = xs[sought.reads(first)];
    Enclosure y = ys[sought.reads(second)];
    if (!holds(goal, input, x, y)) {
      return null;
    }
    Sample sample =
        new Sample(input.values(), xs[first.output()].values(), ys[second.output()].values());
    double[] point = input.values();
    Prefix prefix = first.prefix();
    if (prefix != null) {
      // The user gets the float32 input nearest to the real one, so both must violate.
      point = prefix.float32(xs[prefix.last()].values());
      x = firstNetwork.enclose(Enclosure.exactly(point))[sought.reads(first)];
      y = secondNetwork.enclose(Enclosure.exactly(point))[sought.reads(second)];
      if (!holds(goal, input, x, y)) {
        return null;
      }
    }
    Enclosure[] xRuns = firstNetwork.imitateFloat32(sought.reads(first), point, x.values());
    Enclosure[] yRuns = secondNetwork.imitateFloat32(sought.reads(second), point, y.values());
    boolean sturdy = true;
    for (int run = 0; run < xRuns.length; run++) {
      sturdy &= holds(goal, input, xRuns[run], yRuns[run]);
    }
    return new Ruling(sample, sturdy);
  }

  private static boolean holds(AttackGoal goal, Enclosure input, Enclosure x, Enclosure y) {
    return input.isFinite() && x.isFinite() && y.isFinite() && goal.isCertain(input, x, y);
  }
}
