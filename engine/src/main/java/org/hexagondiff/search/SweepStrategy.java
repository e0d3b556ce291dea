package org.hexagondiff.search;

import java.util.List;
import org.hexagondiff.search.Outcome.Ending;
import org.hexagondiff.search.attack.Findings;
import org.hexagondiff.search.schedule.Quota;
import org.hexagondiff.search.schedule.Supervisor;
import org.hexagondiff.search.sweep.Sweep;
import org.hexagondiff.search.sweep.SweepPlan;
import org.jspecify.annotations.Nullable;

/**
 * Sweeps a quantised network along one parameter. Unless the sweep is brief, one pass comes first,
 * which gives a bound and may prove a loose property.
 */
final class SweepStrategy implements Strategy {
  /** The pass is loose across quantisers, so it gets only this part of the time. */
  private static final int OPENING_PART = 10;

  /** A pass costs about one evaluation for each so many neurons. */
  private static final int NEURONS_PER_EVALUATION = 4;

  /** A brief sweep has at most so many terms, which take a second before they are compiled. */
  private static final double BRIEF_TERMS = 5e8;

  private static final int BRIEF_JOBS = 64;

  @Override
  public @Nullable Outcome attempt(GraphPair graphs, Request request, Findings findings) {
    Quota quota = request.quota();
    SweepPlan plan =
        graphs.runtime.isExact() && request.isToBeDecidedWhole()
            ? SweepPlan.of(graphs.first, graphs.second, request.cases().get(0), quota)
            : null;
    if (plan == null) {
      return null;
    }
    if (isBrief(graphs, plan, quota)) {
      Request brief = request.within(quota.limited(quota.nanos(), BRIEF_JOBS));
      Outcome none = Outcome.unsearched(Ending.TIMEOUT, brief, Double.POSITIVE_INFINITY, findings);
      Outcome outcome = sweep(graphs, plan, true, brief, none);
      if (outcome.isDecided() || quota.isOver()) {
        return outcome;
      }
    }
    if (graphs.matching(quota) == null) {
      return null;
    }
    long nanos = quota.elapsed() + (quota.nanos() - quota.elapsed()) / OPENING_PART;
    Outcome opening = new BranchAndBound().attempt(graphs, request.inOnePass(nanos), findings);
    return opening == null || opening.isDecided()
        ? opening
        : sweep(graphs, plan, false, request, opening);
  }

  /** Whether the whole sweep costs less than a pass, and is well within the limits. */
  private static boolean isBrief(GraphPair graphs, SweepPlan plan, Quota quota) {
    long neurons = graphs.first.neurons() + graphs.second.neurons();
    double share = plan.evaluations() * graphs.attacks.cost.terms() / BRIEF_TERMS;
    return plan.evaluations() <= neurons / NEURONS_PER_EVALUATION
        && share < Math.min(1, quota.remaining())
        && quota.jobs() > 2 * BRIEF_JOBS;
  }

  private static Outcome sweep(
      GraphPair graphs, SweepPlan plan, boolean brief, Request request, Outcome opening) {
    Findings findings = opening.findings();
    Quota quota = request.quota();
    Sweep sweep =
        new Sweep(
            plan,
            brief,
            request.gap(),
            findings,
            opening.bound(),
            opening.outputBounds(),
            quota.bytes());
    Supervisor supervisor =
        new Supervisor(
            quota.limited(quota.nanos(), quota.jobs() - opening.subproblems()),
            findings::isRefuted,
            jobs ->
                request.report(
                    opening.subproblems() + jobs, sweep.open(), sweep.bound(), findings.found()));
    sweep.run(supervisor, graphs.sweeps, request.techniques().attack(), request.observer());
    Ending ending = findings.isRefuted() ? Ending.REFUTED : ending(sweep, supervisor);
    return new Outcome(
        ending,
        opening.subproblems() + supervisor.jobs(),
        sweep.open(),
        sweep.bound(),
        sweep.outputBounds(),
        findings,
        new Prospects(
            sweep.open() > 0 && sweep.isProved(),
            ending == Ending.PRECISION,
            sweep.provedShare(),
            opening.prospects().overflowing()),
        List.of());
  }

  private static Ending ending(Sweep sweep, Supervisor supervisor) {
    if (sweep.open() > 0) {
      return Ending.after(supervisor.halt());
    }
    if (sweep.isProved()) {
      return Ending.PROVED;
    }
    return Double.isFinite(sweep.bound()) ? Ending.PRECISION : Ending.OVERFLOW;
  }
}
