package org.hexagondiff.search;

import java.util.Arrays;
import java.util.List;
import org.hexagondiff.search.attack.Findings;

/**
 * How a run ended. Bounds that are not known are infinite.
 *
 * @param bound the limit on the distance, in the violation's metric or else the maximum norm
 * @param outputBounds the limit on each output's difference
 * @param routes those of the open subproblems, worst first, if the quota limits their number
 */
@SuppressWarnings("ArrayRecordComponent")
public record Outcome(
    Ending ending,
    long subproblems,
    long open,
    double bound,
    double[] outputBounds,
    Findings findings,
    Prospects prospects,
    List<Route> routes) {
  /** The outcome for networks that cannot differ. */
  static Outcome identical(int subproblems, int outputs) {
    return new Outcome(
        Ending.PROVED,
        subproblems,
        0,
        0,
        new double[outputs],
        new Findings(outputs),
        Prospects.NONE,
        List.of());
  }

  /** The outcome of a call that was stopped before its search began. */
  public static Outcome unbegun(Ending ending, List<Route> routes, int outputs) {
    double[] bounds = new double[outputs];
    Arrays.fill(bounds, Double.POSITIVE_INFINITY);
    return new Outcome(
        ending,
        0,
        routes.size(),
        Double.POSITIVE_INFINITY,
        bounds,
        new Findings(outputs),
        Prospects.NONE,
        routes);
  }

  /** The same, but saying nothing about how far the outputs differ. */
  Outcome unbounded() {
    double[] unknown = new double[outputBounds.length];
    Arrays.fill(unknown, Double.POSITIVE_INFINITY);
    return new Outcome(ending, subproblems, open, unknown[0], unknown, findings, prospects, routes);
  }

  /** Why a run ended. */
  public enum Ending {
    PROVED,
    REFUTED,
    TIMEOUT,
    SUBPROBLEM_LIMIT,
    CANCELLED,
    PRECISION,
    OVERFLOW
  }
}
