package org.hexagondiff.search;

import java.util.List;
import org.hexagondiff.query.Case;
import org.hexagondiff.query.Violation;
import org.hexagondiff.search.Outcome.Ending;
import org.hexagondiff.search.attack.Attack;
import org.hexagondiff.search.attack.EvaluationCost;
import org.hexagondiff.search.attack.Findings;
import org.hexagondiff.search.schedule.Quota;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates each box's centre, which is the sample, and climbs from it. That needs no matching, so
 * a plain violation waits for nothing. A small pair gets its first bound sooner, and skips this.
 */
final class SamplesFirst implements Strategy {
  /** The first sample may pass the deadline by this much, so that there is a difference found. */
  private static final long GRACE_NANOS = 1_000_000_000;

  /**
   * Where there will be no proof, the climb goes on for so many evaluations and multiplications.
   */
  private static final int LAST_EVALUATIONS = 48;

  private static final double LAST_TERMS = 6e10;

  /** Before that it takes a step in each of these parts of the box. */
  private static final double[] NEAR_SHARES = {0x1p-4, 0x1p-8, 0x1p-12};

  /** It seldom raises a difference by more than this factor. */
  private static final double LAST_GAIN = 4;

  /** Climbs a little further in the first box, unless a violation is far off. */
  static void climbOn(GraphPair graphs, Request request, Findings findings) {
    boolean far =
        request.violation() instanceof Violation.Distance distance
            && !distance.measures()
            && LAST_GAIN * findings.found() < distance.epsilon();
    Case first = request.cases().get(0);
    if (!far && request.techniques().attack() && !first.box().isPoint()) {
      Attack attack = graphs.attacks.borrow();
      // A deep network's gradient holds only nearby, so a step to a far corner may gain nothing.
      for (double share : NEAR_SHARES) {
        Case near = new Case(first.box().aroundCentre(share), first.violation());
        attack.begin(near, findings, 0, request.quota());
        attack.search(AttackSchedule.OPENING / 2);
        attack.conclude();
      }
      attack.begin(first, findings, 0, request.quota());
      attack.search((long) Math.min(LAST_EVALUATIONS, LAST_TERMS / graphs.attacks.cost.terms()));
      attack.conclude();
      graphs.attacks.giveBack(attack);
    }
  }

  @Override
  public @Nullable Outcome attempt(GraphPair graphs, Request request, Findings findings) {
    long only = request.techniques().onlyEvaluations();
    EvaluationCost cost = graphs.attacks.cost;
    if (only == 0 && (cost.isSmall() || !request.techniques().attack())) {
      return null;
    }
    Quota quota = request.quota();
    List<Case> cases = request.cases();
    Attack attack = graphs.attacks.borrow();
    Outcome shared = null;
    for (int k = 0; k < cases.size() && shared == null && !findings.isRefuted(); k++) {
      Piece root = Piece.whole(k, cases.get(k));
      Quota limit = k == 0 && only == 0 ? quota.extended(GRACE_NANOS) : quota;
      if (limit.isOver()) {
        break;
      }
      attack.begin(root.sought(), findings, 0, limit);
      if (only > 0) {
        attack.search(only);
        attack.settle();
        continue;
      }
      attack.probe(root.centre());
      attack.begin(root.sought(), findings, 0, quota);
      request.report(0, cases.size(), Double.POSITIVE_INFINITY, findings.found());
      // Networks that agree in every bit may be one graph, which no climb would tell.
      if (k == 0 && findings.found() == 0 && !findings.isRefuted()) {
        shared = new SharedStructure().attempt(graphs, request, findings);
      }
      if (cost.climbsFirst() && shared == null && !root.sought().box().isPoint()) {
        attack.search(AttackSchedule.OPENING);
      }
      attack.conclude();
    }
    graphs.attacks.giveBack(attack);
    if (!findings.isRefuted() && only == 0) {
      return shared;
    }
    Ending ending = findings.isRefuted() ? Ending.REFUTED : Ending.PRECISION;
    return Outcome.unsearched(ending, request, Double.POSITIVE_INFINITY, findings);
  }
}
