package org.hexagondiff.search;

import org.hexagondiff.graph.Limits;
import org.hexagondiff.pair.Pair;
import org.hexagondiff.query.Box;
import org.hexagondiff.query.Violation;
import org.hexagondiff.search.Outcome.Ending;
import org.hexagondiff.search.attack.Findings;
import org.hexagondiff.search.schedule.Quota;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the matched pair over the region, and splits what stays open. It suits any request, but
 * does not begin what the heap or the time cannot hold.
 */
final class BranchAndBound implements Strategy {
  /** An estimate is too coarse to refuse anything that takes fewer seconds. */
  static final double BRIEF = 5;

  /** A box of many inputs leaves at least this many times its diagonal's kinks unstable. */
  private static final double BEYOND_DIAGONAL = 8;

  /** A loose property may need few of the halvings that a tight bound would. */
  private static final double HOPELESS = 20;

  private static final int HOPELESS_JOBS = 7;

  /** More time does not help if even the low estimate is this many times the time so far. */
  static final double PATIENCE = 10;

  @Override
  public @Nullable Outcome attempt(GraphPair graphs, Request request, Findings findings) {
    boolean small = graphs.attacks.cost.isSmall();
    if (!small && !graphs.mayFit()) {
      return outOfMemory(graphs, request, findings);
    }
    Pair pair = graphs.matching(request.quota());
    if (pair == null) {
      return null;
    }
    long threads = small ? Long.MAX_VALUE : threadsThatFit(pair);
    if (threads < 1) {
      return outOfMemory(graphs, request, findings);
    }
    Violation violation = request.violation();
    Target target = graphs.target(pair, kindFor(graphs, violation), violation.rtol());
    if (small) {
      return new SearchRun(target, request, findings).execute();
    }
    return inTime(graphs, target, request.within(request.quota().onAtMost(threads)), findings);
  }

  private static Outcome outOfMemory(GraphPair graphs, Request request, Findings findings) {
    SamplesFirst.climbOn(graphs, request, findings);
    return Outcome.refused(
        Ending.MEMORY, PassCost.ofMemory(graphs).offered(graphs, request), request, findings);
  }

  static long threadsThatFit(Pair pair) {
    return (Limits.HEAP - PassCost.sharedBytes(pair.nodes())) / PassCost.threadBytes(pair.nodes());
  }

  private static Outcome inTime(
      GraphPair graphs, Target target, Request request, Findings findings) {
    Quota quota = request.quota();
    Box box = request.cases().get(0).box();
    int inputs = Piece.whole(0, request.cases().get(0)).freeInputs();
    double allowed = Math.max(BRIEF, quota.remaining());
    boolean halves =
        inputs > 0
            && inputs <= Limits.FEW_TO_HALVE
            && graphs.attacks.cost.isLarge()
            && quota.jobs() > HOPELESS_JOBS
            && request.isToBeDecidedWhole();
    if (quota.isOver() || !(halves || PassCost.passSeconds(target, inputs, 1, quota) > allowed)) {
      return new SearchRun(target, request, findings).execute();
    }
    Kinks kinks = Kinks.along(graphs.first, box);
    double line = PassCost.lineSeconds(graphs, kinks, quota);
    double unstable = kinks.share() * Math.min(Math.sqrt(inputs), BEYOND_DIAGONAL);
    double pass = PassCost.passSeconds(target, inputs, unstable, quota);
    double halving = halves ? line : 0;
    if (pass > allowed) {
      SamplesFirst.climbOn(graphs, request, findings);
      PassCost cost = PassCost.ofTime(target, quota, Math.max(pass, halving), line);
      return Outcome.refused(Ending.TOO_SLOW, cost.offered(graphs, request), request, findings);
    }
    boolean hopeless = halving > HOPELESS * allowed;
    Request limited =
        hopeless ? request.within(quota.limited(quota.nanos(), HOPELESS_JOBS)) : request;
    Outcome outcome = new SearchRun(target, limited, findings).execute();
    Ending ending = outcome.ending();
    if (hopeless && ending == Ending.SUBPROBLEM_LIMIT) {
      ending = Ending.TOO_SLOW;
    } else if (ending != Ending.TIMEOUT || halving < PATIENCE * quota.seconds()) {
      return outcome;
    }
    return outcome.with(
        ending, outcome.prospects().doubtful(PassCost.ofTime(target, quota, halving, halving)));
  }

  private static Target.Kind kindFor(GraphPair graphs, Violation violation) {
    if (violation.reads(graphs.first) != graphs.first.output()
        || violation.reads(graphs.second) != graphs.second.output()) {
      return Target.Kind.LOGITS;
    }
    return switch (violation.metric()) {
      case LINF -> violation.rtol() > 0 ? Target.Kind.RELATIVE : Target.Kind.OUTPUTS;
      case L1 -> Target.Kind.ABSOLUTE;
      case L2 -> Target.Kind.SQUARED;
    };
  }
}
