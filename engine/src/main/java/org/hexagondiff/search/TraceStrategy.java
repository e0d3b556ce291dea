package org.hexagondiff.search;

import org.hexagondiff.bound.forward.TracePlan;
import org.hexagondiff.graph.Limits;
import org.hexagondiff.pair.Pair;
import org.hexagondiff.query.Box;
import org.hexagondiff.query.Violation;
import org.hexagondiff.search.Outcome.Ending;
import org.hexagondiff.search.attack.EvaluationCost;
import org.hexagondiff.search.attack.Findings;
import org.hexagondiff.search.property.Criterion;
import org.hexagondiff.search.schedule.Quota;
import org.jspecify.annotations.Nullable;

/** Follows networks that do not round along one parameter, kink by kink, unless they are small. */
final class TraceStrategy implements Strategy {
  /** A bound within this factor of the difference found leaves nothing to gain. */
  private static final double TIGHT = 1 + 0x1p-20;

  /** A kink costs at least about this share of an evaluation: it reaches only some neurons. */
  private static final double REACH = 0.25;

  /** How long a matching may hold up a refusal. */
  private static final long OFFER_NANOS = 3_000_000_000L;

  @Override
  public @Nullable Outcome attempt(GraphPair graphs, Request request, Findings findings) {
    Pair pair = suits(graphs, request) ? graphs.matching(request.quota()) : null;
    TracePlan plan = pair == null ? null : TracePlan.of(pair);
    if (pair == null || plan == null) {
      return null;
    }
    long shared = PassCost.sharedBytes(pair.nodes());
    long own = plan.bytes() + Limits.TRACE_BYTES;
    if (shared + own > Limits.HEAP) {
      return null;
    }
    Quota quota = request.quota().onAtMost((Limits.HEAP - shared) / (own + own / 2));
    EvaluationCost cost = graphs.attacks.cost;
    Box box = request.cases().get(0).box();
    double seconds = cost.isLarge() ? seconds(graphs, box, quota) : 0;
    if (seconds > Math.max(BranchAndBound.BRIEF, quota.remaining()) && !quota.isOver()) {
      SamplesFirst.climbOn(graphs, request, findings);
      PassCost needed = PassCost.ofTrace(quota, seconds, shared + own).offered(graphs, request);
      return Outcome.refused(Ending.TOO_SLOW, needed, request, findings);
    }
    Outcome traced =
        new TraceRun(graphs, pair, plan, request.within(quota), findings).execute(seconds);
    return traced.ending() == Ending.PRECISION ? orSearched(traced, graphs, request) : traced;
  }

  /**
   * How much of the first box's diagonal could be traced within the limits, to offer in place of a
   * region that does not fit. It is 0 if that cannot be told quickly.
   */
  static double shareThatFits(GraphPair graphs, Request request) {
    Quota quota = request.quota();
    Quota brief = quota.limited(Math.min(quota.nanos(), quota.elapsed() + OFFER_NANOS), 0);
    Box box = request.cases().get(0).box();
    boolean suits =
        graphs.runtime.isExact()
            && !box.isPoint()
            && Criterion.of(request.violation()).canBeSwept();
    Pair pair = suits ? graphs.matching(brief) : null;
    TracePlan plan = pair == null ? null : TracePlan.of(pair);
    if (pair == null || plan == null || quota.isOver()) {
      return 0;
    }
    long bytes = PassCost.sharedBytes(pair.nodes()) + plan.bytes() + Limits.TRACE_BYTES;
    // The estimate is low, and the attack's evaluators come on top, so an offer leaves room.
    return bytes > Limits.HEAP / 2
        ? 0
        : PassCost.ofTrace(quota, seconds(graphs, box, quota), bytes).share();
  }

  private static double seconds(GraphPair graphs, Box box, Quota quota) {
    return REACH * PassCost.lineSeconds(graphs, Kinks.along(graphs.first, box), quota);
  }

  /** Rows follow the signs of the weights, so they may lose less to numbers that were rounded. */
  private static Outcome orSearched(Outcome traced, GraphPair graphs, Request request) {
    Findings findings = traced.findings();
    Quota quota = request.quota();
    long jobs = quota.jobs() - traced.subproblems();
    boolean tight =
        request.violation() instanceof Violation.Distance
            && traced.bound() <= TIGHT * findings.found();
    if (tight || jobs <= 0) {
      return traced;
    }
    Request rest = request.within(quota.limited(quota.nanos(), jobs));
    Outcome searched = new BranchAndBound().attempt(graphs, rest, findings);
    return searched != null && (searched.isDecided() || searched.bound() <= traced.bound())
        ? searched
        : traced;
  }

  private static boolean suits(GraphPair graphs, Request request) {
    if (graphs.attacks.cost.isSmall() || !request.isToBeDecidedWhole()) {
      return false;
    }
    Box box = request.cases().get(0).box();
    int free = 0;
    for (int i = 0; i < box.size(); i++) {
      free += box.lower()[i] < box.upper()[i] ? 1 : 0;
    }
    return free == 1 && graphs.runtime.isExact() && Criterion.of(request.violation()).canBeSwept();
  }
}
