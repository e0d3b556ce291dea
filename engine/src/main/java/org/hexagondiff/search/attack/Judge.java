package org.hexagondiff.search.attack;

import java.util.List;
import java.util.function.BooleanSupplier;
import org.hexagondiff.eval.Enclosure;
import org.hexagondiff.eval.Evaluator;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Node;
import org.hexagondiff.graph.Prefix;
import org.hexagondiff.query.Violation;
import org.hexagondiff.search.property.AttackGoal;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether an apparent violation is real, and whether a float32 runtime would show it. An
 * enclosure proves that. Where it is too wide or too slow, {@link Runs} stand in for it.
 */
final class Judge {
  /** In fewer matrix products, only cancellation makes an enclosure wide, and that fools runs. */
  private static final int DEEP = 6;

  private final Graph first;
  private final Graph second;
  private final EvaluationCost cost;
  private final Evaluator firstEvaluator;
  private final Evaluator secondEvaluator;
  private final Evaluator firstNetwork;
  private final Evaluator secondNetwork;

  /** Whether runs have overwritten the evaluators' values since this was last cleared. */
  boolean overwrote;

  /**
   * A real violation.
   *
   * @param sturdy whether it is expected to show in a float32 runtime too
   * @param evaluated whether it rests on runs, and not on an enclosure
   */
  record Ruling(Sample sample, boolean sturdy, boolean evaluated) {}

  Judge(
      Graph first,
      Graph second,
      EvaluationCost cost,
      Evaluator firstEvaluator,
      Evaluator secondEvaluator) {
    this.first = first;
    this.second = second;
    this.cost = cost;
    this.firstEvaluator = firstEvaluator;
    this.secondEvaluator = secondEvaluator;
    firstNetwork = first.prefix() == null ? firstEvaluator : Evaluator.withoutPrefix(first);
    secondNetwork = second.prefix() == null ? secondEvaluator : Evaluator.withoutPrefix(second);
  }

  /** Null unless the violation is confirmed at a point of the enclosure. */
  @Nullable Ruling examine(Violation sought, AttackGoal goal, Enclosure input) {
    // Across steps an enclosure follows each rounding, which takes far longer than a run.
    boolean jumps = firstEvaluator.jumps() || secondEvaluator.jumps();
    if (jumps ? !cost.isLarge() : !cost.isHuge()) {
      Ruling ruling = byEnclosure(sought, goal, input);
      return ruling == null && isDeep() ? byRuns(sought, goal, input) : ruling;
    }
    Ruling ruling = byRuns(sought, goal, input);
    return ruling != null || (cost.isHuge() && isDeep())
        ? ruling
        : byEnclosure(sought, goal, input);
  }

  /** Has a large network's steps end in a {@code CancellationException} once this is true. */
  void stopWhen(BooleanSupplier stopped) {
    for (Evaluator each : List.of(firstEvaluator, secondEvaluator, firstNetwork, secondNetwork)) {
      each.stopWhen(stopped);
    }
  }

  boolean isDeep() {
    return matrixProducts(first) >= DEEP || matrixProducts(second) >= DEEP;
  }

  private static int matrixProducts(Graph graph) {
    int count = 0;
    for (Node node : graph.nodes()) {
      count += node.layer() instanceof Layer.Affine affine && affine.mixes() ? 1 : 0;
    }
    return count;
  }

  private @Nullable Ruling byEnclosure(Violation sought, AttackGoal goal, Enclosure input) {
    Enclosure x = firstEvaluator.enclose(input, sought.reads(first));
    Enclosure y = secondEvaluator.enclose(input, sought.reads(second));
    if (!holds(goal, input, x, y)) {
      return null;
    }
    Enclosure xOut =
        sought.reads(first) == first.output() ? x : firstEvaluator.enclose(input, first.output());
    Enclosure yOut =
        sought.reads(second) == second.output()
            ? y
            : secondEvaluator.enclose(input, second.output());
    Sample sample = new Sample(input.values(), xOut.values(), yOut.values());
    double[] point = input.values();
    Prefix prefix = first.prefix();
    if (prefix != null) {
      // The user gets the float32 input nearest to the real one, so both must violate.
      point = prefix.float32(firstEvaluator.enclose(input, prefix.last()).values());
      x = firstNetwork.enclose(Enclosure.exactly(point), sought.reads(first));
      y = secondNetwork.enclose(Enclosure.exactly(point), sought.reads(second));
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
    return new Ruling(sample, sturdy, false);
  }

  private @Nullable Ruling byRuns(Violation sought, AttackGoal goal, Enclosure input) {
    Runs[] runs = run(sought, input.values());
    if (runs == null || !holds(goal, input, runs[0].read(), runs[1].read())) {
      return null;
    }
    Sample sample =
        new Sample(input.values(), runs[0].output().values(), runs[1].output().values());
    return new Ruling(sample, true, true);
  }

  /** Both networks' runs at the input to which a point of the box leads, if both have any. */
  Runs @Nullable [] run(Violation sought, double[] point) {
    overwrote = true;
    Prefix prefix = first.prefix();
    double[] input =
        prefix == null ? point : prefix.float32(new Evaluator(prefix.graph()).evaluate(point));
    Runs x = Runs.of(first, firstNetwork, sought.reads(first), input, cost);
    Runs y = x == null ? null : Runs.of(second, secondNetwork, sought.reads(second), input, cost);
    return x == null || y == null ? null : new Runs[] {x, y};
  }

  private static boolean holds(AttackGoal goal, Enclosure input, Enclosure x, Enclosure y) {
    return input.isFinite() && x.isFinite() && y.isFinite() && goal.isCertain(input, x, y);
  }
}
