package org.hexagondiff.search;

import java.util.Arrays;
import java.util.List;
import org.hexagondiff.search.attack.Findings;
import org.hexagondiff.search.attack.Sample;
import org.hexagondiff.search.schedule.Supervisor;
import org.jspecify.annotations.Nullable;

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
  /** The outcome without a search: all routes are proved at once, or all are left open. */
  static Outcome unsearched(Ending ending, Request request, double bound, Findings findings) {
    boolean proved = ending == Ending.PROVED;
    List<Route> open = proved ? List.of() : request.routes();
    int closed = proved ? Math.min(request.routes().size(), request.cases().size()) : 0;
    double[] bounds = new double[findings.outputs()];
    Arrays.fill(bounds, bound);
    return new Outcome(ending, closed, open.size(), bound, bounds, findings, Prospects.NONE, open);
  }

  /** The outcome of a search that does not fit the limits. What was found still counts. */
  static Outcome refused(Ending why, PassCost cost, Request request, Findings findings) {
    if (findings.isRefuted()) {
      return unsearched(Ending.REFUTED, request, Double.POSITIVE_INFINITY, findings);
    }
    return unsearched(why, request, Double.POSITIVE_INFINITY, findings)
        .with(why, Prospects.NONE.doubtful(cost));
  }

  /** The same, unless it is a proof: float32 was seen to break that. */
  public Outcome brokenByFloat32() {
    return isProved()
        ? new Outcome(
            Ending.FLOAT32, subproblems, 0, bound, outputBounds, findings, prospects, routes)
        : this;
  }

  /** The same run, which ended for another reason or with other prospects. */
  Outcome with(Ending why, Prospects others) {
    return new Outcome(why, subproblems, open, bound, outputBounds, findings, others, routes);
  }

  /** Whether a limit, or bounds that stay loose, have left it open. No overflow was seen. */
  public boolean isCutShort() {
    return !isDecided()
        && !findings.isEvaluated()
        && ending != Ending.OVERFLOW
        && prospects.overflowing() == null;
  }

  /** The same run, given other bounds on all that it was asked about, which may prove it. */
  public Outcome within(double limit, double[] outputLimits, boolean proves) {
    double least = Math.min(bound, limit);
    double[] each = new double[outputBounds.length];
    Arrays.setAll(each, j -> Math.min(outputBounds[j], outputLimits[j]));
    return proves
        ? new Outcome(
            Ending.PROVED, subproblems, 0, least, each, findings, Prospects.NONE, List.of())
        : new Outcome(ending, subproblems, open, least, each, findings, prospects, routes);
  }

  public boolean isProved() {
    return ending == Ending.PROVED;
  }

  public boolean isDecided() {
    return ending == Ending.PROVED || ending == Ending.REFUTED;
  }

  /** The counterexample, or else the sample with the largest difference. */
  public @Nullable Sample witness() {
    return ending == Ending.REFUTED ? findings.counterexample() : findings.worst();
  }

  /** Why a run ended. The API has a reason of each name but the first two. */
  public enum Ending {
    PROVED,
    REFUTED,
    TIMEOUT,
    SUBPROBLEM_LIMIT,
    CANCELLED,
    PRECISION,
    OVERFLOW,
    FLOAT32,
    NOISE,
    MEMORY,
    TOO_SLOW;

    /** Why a run left jobs open. */
    static Ending after(Supervisor.@Nullable Halt halt) {
      return halt == null
          ? SUBPROBLEM_LIMIT
          : halt == Supervisor.Halt.TIMEOUT ? TIMEOUT : CANCELLED;
    }
  }
}
