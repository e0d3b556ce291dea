package org.hexagondiff.search;

import java.util.List;
import org.hexagondiff.search.Outcome.Ending;
import org.hexagondiff.search.attack.Findings;
import org.hexagondiff.search.schedule.Quota;
import org.hexagondiff.search.schedule.Supervisor;
import org.hexagondiff.search.sweep.Sweep;
import org.hexagondiff.search.sweep.SweepPlan;
import org.jspecify.annotations.Nullable;

/** Sweeps a quantised network along one parameter, after one pass that gives a first bound. */
final class SweepStrategy implements Strategy {
  /** The pass is loose across quantisers, so it gets only this part of the time. */
  private static final int OPENING_PART = 10;

  @Override
  public @Nullable Outcome attempt(GraphPair graphs, Request request, Findings findings) {
    Quota quota = request.quota();
    SweepPlan plan =
        graphs.runtime.isExact() && request.isToBeDecidedWhole()
            ? SweepPlan.of(graphs.first, graphs.second, request.cases().get(0), quota)
            : null;
    if (plan == null || graphs.matching(quota) == null) {
      return null;
    }
    long nanos = quota.elapsed() + (quota.nanos() - quota.elapsed()) / OPENING_PART;
    Outcome opening = new BranchAndBound().attempt(graphs, request.inOnePass(nanos), findings);
    return opening == null || opening.isDecided() ? opening : sweep(plan, request, opening);
  }

  private static Outcome sweep(SweepPlan plan, Request request, Outcome opening) {
    Findings findings = opening.findings();
    Quota quota = request.quota();
    Sweep sweep =
        new Sweep(
            plan, request.gap(), findings, opening.bound(), opening.outputBounds(), quota.bytes());
    Supervisor supervisor =
        new Supervisor(
            quota.limited(quota.nanos(), quota.jobs() - opening.subproblems()),
            findings::isRefuted,
            jobs ->
                request.report(
                    opening.subproblems() + jobs, sweep.open(), sweep.bound(), findings.found()));
    sweep.run(supervisor, request.techniques().attack(), request.observer());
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
