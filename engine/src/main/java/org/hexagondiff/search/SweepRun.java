package org.hexagondiff.search;

import java.util.List;
import java.util.function.Function;
import org.hexagondiff.search.Outcome.Ending;
import org.hexagondiff.search.schedule.Quota;
import org.hexagondiff.search.schedule.Supervisor;
import org.hexagondiff.search.sweep.Sweep;
import org.hexagondiff.search.sweep.SweepPlan;

/** A request that is answered by a sweep, after one pass that gives a first bound. */
final class SweepRun {
  /** The pass is loose across quantisers, so it gets only this part of the time. */
  private static final int OPENING_PART = 10;

  private final Request request;
  private final Outcome opening;
  private final Sweep sweep;
  private final Supervisor supervisor;

  private SweepRun(SweepPlan plan, Request request, Outcome opening, long memoryCap) {
    this.request = request;
    this.opening = opening;
    sweep =
        new Sweep(
            plan,
            request.gap(),
            opening.findings(),
            opening.bound(),
            opening.outputBounds(),
            memoryCap);
    Quota quota = request.quota();
    supervisor =
        new Supervisor(
            limited(quota, quota.nanos(), quota.jobs() - opening.subproblems()),
            this::isRefuted,
            this::report);
  }

  /** Whether a request is about all of one case, and is to be decided and not divided. */
  static boolean suits(Request request) {
    return request.cases().size() == 1
        && request.isOneWholeCase()
        && request.quota().open() == Integer.MAX_VALUE
        && request.techniques().onlyEvaluations() == 0;
  }

  static Outcome execute(
      SweepPlan plan, Request request, Function<Request, Outcome> search, long memoryCap) {
    Quota quota = request.quota();
    long nanos = quota.elapsed() + (quota.nanos() - quota.elapsed()) / OPENING_PART;
    Outcome opening =
        search.apply(
            new Request(
                request.cases(),
                request.routes(),
                request.gap(),
                limited(quota, nanos, Math.min(1, quota.jobs())),
                new Request.Techniques(request.techniques().attack(), false, false, 0),
                request.listener(),
                request.counterexample()));
    if (opening.ending() == Ending.PROVED || opening.ending() == Ending.REFUTED) {
      return opening;
    }
    return new SweepRun(plan, request, opening, memoryCap).finish();
  }

  private static Quota limited(Quota quota, long nanos, long jobs) {
    return new Quota(
        quota.started(), nanos, quota.threads(), jobs, quota.open(), quota.cancelled());
  }

  private Outcome finish() {
    sweep.run(supervisor, request.techniques().attack());
    return new Outcome(
        ending(),
        subproblems(),
        sweep.open(),
        sweep.bound(),
        sweep.outputBounds(),
        opening.findings(),
        new Prospects(
            sweep.open() > 0 && sweep.isProved(),
            ending() == Ending.PRECISION,
            sweep.provedShare(),
            opening.prospects().overflowing()),
        List.of());
  }

  private boolean isRefuted() {
    return opening.findings().counterexample() != null;
  }

  private long subproblems() {
    return opening.subproblems() + supervisor.jobs();
  }

  private void report() {
    if (request.listener() != null) {
      request
          .listener()
          .progress(subproblems(), sweep.open(), sweep.bound(), opening.findings().found());
    }
  }

  private Ending ending() {
    if (isRefuted()) {
      return Ending.REFUTED;
    }
    if (sweep.open() > 0) {
      Supervisor.Halt halt = supervisor.halt();
      return halt == null
          ? Ending.SUBPROBLEM_LIMIT
          : halt == Supervisor.Halt.TIMEOUT ? Ending.TIMEOUT : Ending.CANCELLED;
    }
    if (sweep.isProved()) {
      return Ending.PROVED;
    }
    return Double.isFinite(sweep.bound()) ? Ending.PRECISION : Ending.OVERFLOW;
  }
}
