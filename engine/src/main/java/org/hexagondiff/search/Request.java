package org.hexagondiff.search;

import java.util.List;
import org.hexagondiff.query.Case;
import org.hexagondiff.search.schedule.Quota;
import org.jspecify.annotations.Nullable;

/**
 * One question, with its limits. All cases seek the same kind of violation, and the same distance.
 *
 * @param routes the parts of the cases that are asked about
 * @param gap where epsilon is infinite, how far above the difference found the bound may end,
 *     relative
 * @param counterexample for tests: a violating input, which no step of the search may exclude
 */
@SuppressWarnings("ArrayRecordComponent")
public record Request(
    List<Case> cases,
    List<Route> routes,
    double gap,
    Quota quota,
    Techniques techniques,
    @Nullable Listener listener,
    double @Nullable [] counterexample) {
  boolean isOneWholeCase() {
    return routes.size() == 1 && routes.get(0).root() == 0 && routes.get(0).decisions().isEmpty();
  }

  /**
   * What the search may use.
   *
   * @param onlyEvaluations if positive, it bounds nothing, and attacks each case for this long
   */
  public record Techniques(
      boolean attack, boolean optimisation, boolean neuronSplits, long onlyEvaluations) {}

  /**
   * Hears of a run's state. A bound that is not known is infinite, and a difference not found is
   * NaN.
   */
  public interface Listener {
    void progress(long subproblems, long open, double bound, double found);
  }
}
