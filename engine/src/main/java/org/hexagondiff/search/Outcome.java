package org.hexagondiff.search;

import java.util.List;
import org.hexagondiff.search.attack.Findings;

/**
 * How a run ended. Bounds that are not known are infinite.
 *
 * @param bound the limit on the distance, in the violation's metric or else the maximum norm
 * @param outputBounds the limit on each output's difference
 * @param routes those of the open subproblems, worst first, if the run ended because enough were
 */
@SuppressWarnings("ArrayRecordComponent")
public record Outcome(
    Ending ending,
    long subproblems,
    long open,
    double bound,
    double[] outputBounds,
    Findings findings,
    List<Route> routes) {
  /** The outcome for networks that cannot differ. */
  static Outcome identical(int subproblems, int outputs) {
    return new Outcome(
        Ending.PROVED, subproblems, 0, 0, new double[outputs], new Findings(outputs), List.of());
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
