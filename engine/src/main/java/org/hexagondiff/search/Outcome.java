package org.hexagondiff.search;

import org.hexagondiff.search.attack.Findings;

/**
 * How a run ended. Bounds that are not known are infinite.
 *
 * @param bound the limit on the distance, in the violation's metric or else the maximum norm
 * @param outputBounds the limit on each output's difference
 */
@SuppressWarnings("ArrayRecordComponent")
public record Outcome(
    Ending ending,
    long subproblems,
    long open,
    double bound,
    double[] outputBounds,
    Findings findings) {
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
