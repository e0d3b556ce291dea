package org.hexagondiff.search.attack;

import org.hexagondiff.graph.Graph;
import org.jspecify.annotations.Nullable;

/** Decides whether an apparent violation is real, and whether a float32 runtime would show it. */
final class Judge {
  private final Graph first;
  private final Graph second;

  /**
   * A real violation.
   *
   * @param sturdy whether it is expected to show in a float32 runtime too
   */
  record Ruling(Sample sample, boolean sturdy) {}

  Judge(Graph first, Graph second) {
    this.first = first;
    this.second = second;
  }

  /** Null unless the violation is proved, for the real functions, at a point of the enclosure. */
  @Nullable Ruling examine(Goal goal, Enclosure input) {
    Enclosure[] xs = Replay.run(first, input);
    Enclosure[] ys = Replay.run(second, input);
    Enclosure x = xs[goal.tensor(first)];
    Enclosure y = ys[goal.tensor(second)];
    if (!holds(goal, input, x, y)) {
      return null;
    }
    double[] point = input.values();
    Enclosure[] xRuns = Rehearsal.run(first, goal.tensor(first), point, x.values());
    Enclosure[] yRuns = Rehearsal.run(second, goal.tensor(second), point, y.values());
    boolean sturdy = true;
    for (int run = 0; run < Rehearsal.RUNS; run++) {
      sturdy &= holds(goal, input, xRuns[run], yRuns[run]);
    }
    Sample sample = new Sample(point, xs[first.output()].values(), ys[second.output()].values());
    return new Ruling(sample, sturdy);
  }

  private static boolean holds(Goal goal, Enclosure input, Enclosure x, Enclosure y) {
    return input.isFinite() && x.isFinite() && y.isFinite() && goal.isCertain(input, x, y);
  }
}
