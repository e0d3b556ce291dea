package org.hexagondiff.search;

import java.util.List;
import org.hexagondiff.query.Case;
import org.hexagondiff.query.Violation;
import org.hexagondiff.search.Outcome.Ending;
import org.hexagondiff.search.attack.Attack;
import org.hexagondiff.search.attack.EvaluationCost;
import org.hexagondiff.search.attack.Findings;
import org.hexagondiff.search.attack.Runs;
import org.hexagondiff.search.property.Criterion;
import org.hexagondiff.search.property.Span;
import org.jspecify.annotations.Nullable;

/**
 * Decides a region of one point by {@link Runs}, where a pass is slow, or too wide for depth or for
 * steps. No run covers every order of summation, so a proof for float32 is left to the passes.
 */
final class OnePoint implements Strategy {
  private final Strategy bounds = new BranchAndBound();

  @Override
  public @Nullable Outcome attempt(GraphPair graphs, Request request, Findings findings) {
    if (!graphs.runtime.isExact()
        || !request.isOnePoint()
        || request.violation() instanceof Violation.Satisfies) {
      return null;
    }
    EvaluationCost cost = graphs.attacks.cost;
    Attack attack = graphs.attacks.borrow();
    boolean gains = !cost.isSmall() || attack.gainsByRuns();
    graphs.attacks.giveBack(attack);
    if (!gains) {
      return null;
    }
    if (cost.isSmall()) {
      Outcome opening =
          bounds.attempt(graphs, request.inOnePass(request.quota().nanos()), findings);
      if (opening == null || opening.isDecided() || request.quota().isOver()) {
        return opening;
      }
    }
    Outcome evaluated = evaluate(graphs, request, findings);
    if (evaluated == null || findings.isRefuted()) {
      return evaluated;
    }
    if (!evaluated.isDecided() && !cost.isLarge()) {
      // Doubles may still settle what is within float32's noise.
      Outcome proved = bounds.attempt(graphs, request, findings);
      if (proved != null && (proved.isDecided() || proved.bound() <= evaluated.bound())) {
        return proved;
      }
    }
    findings.markEvaluated();
    return evaluated;
  }

  private static @Nullable Outcome evaluate(GraphPair graphs, Request request, Findings findings) {
    Case only = request.cases().get(0);
    Attack attack = graphs.attacks.borrow();
    attack.begin(only, findings, 0, request.quota());
    if (Double.isNaN(findings.found()) && request.techniques().attack()) {
      attack.probe(only.box().lower());
      attack.conclude();
    }
    Runs[] runs = findings.isRefuted() ? null : attack.runCentre();
    graphs.attacks.giveBack(attack);
    if (findings.isRefuted()) {
      return Outcome.unsearched(Ending.REFUTED, request, Double.POSITIVE_INFINITY, findings);
    }
    if (runs == null) {
      return null;
    }
    Violation sought = only.violation();
    Span x = Span.of(runs[0].output());
    Span y = Span.of(runs[1].output());
    double bound = x.distance(y, sought.metric(), sought.rtol());
    double[] each = new double[x.size()];
    for (int j = 0; j < each.length; j++) {
      each[j] = x.apart(y, j, sought.rtol());
    }
    boolean far =
        sought instanceof Violation.Distance distance
            && !(bound <= findings.accepted(distance, request.gap()));
    return Criterion.of(sought).mayOccur(far, Span.of(runs[0].read()), Span.of(runs[1].read()))
        ? new Outcome(Ending.NOISE, 0, 1, bound, each, findings, Prospects.STUCK, request.routes())
        : new Outcome(Ending.PROVED, 0, 0, bound, each, findings, Prospects.NONE, List.of());
  }
}
