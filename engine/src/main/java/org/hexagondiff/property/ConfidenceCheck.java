package org.hexagondiff.property;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import org.hexagondiff.eval.Enclosure;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Prefix;
import org.hexagondiff.query.Box;
import org.hexagondiff.query.Labels;
import org.hexagondiff.query.Violation;
import org.hexagondiff.search.Outcome;
import org.hexagondiff.search.Prover;
import org.hexagondiff.search.Request;
import org.hexagondiff.search.attack.Runs;
import org.hexagondiff.search.property.Criterion;
import org.hexagondiff.search.schedule.Quota;

/** Asks whether the first network is ever as confident as a proved property supposes. */
public final class ConfidenceCheck {
  /** The least effort that it gets. It may cost about as much as the proof did. */
  private static final int LEAST_SUBPROBLEMS = 500;

  private static final long LEAST_NANOS = 2_000_000_000;

  private ConfidenceCheck() {}

  /** The property's remarks, with one more if it has a premise that no input is known to meet. */
  public static Remarks examined(
      ResolvedProperty resolved, Prover prover, Request request, Outcome proof) {
    Remarks remarks = resolved.remarks();
    if (!(resolved.violation() instanceof Violation.TopOne top) || top.confidence() == 0) {
      return remarks;
    }
    Prefix prefix = request.prefix();
    Graph first = prefix == null ? resolved.first() : prefix.before(resolved.first());
    Labels disjoint = Labels.disjoint(first.layer(first.logits()).size() / top.rows().count());
    Violation confident =
        new Violation.TopOne(top.confidence(), top.probabilities(), disjoint, top.rows());
    if (occursAtCentre(confident, first, request.cases().get(0).box())) {
      return remarks;
    }
    String condition =
        ("a class the probability "
                + new BigDecimal(top.confidence(), new MathContext(15)).stripTrailingZeros())
            + (top.probabilities() ? " (its score)" : " (the softmax of its logits)");
    Quota quota = request.quota();
    long nanos = quota.elapsed() + Math.max(LEAST_NANOS, 2 * quota.elapsed());
    long jobs = Math.max(LEAST_SUBPROBLEMS, proof.subproblems());
    Outcome met =
        prover.solve(
            request.seeking(confident, quota.limited(Math.min(nanos, quota.nanos()), jobs)));
    if (!met.isDecided()) {
      return remarks.with(
          "The premise may never be met: no input was found at which the first network"
              + (" gives " + condition + "."));
    }
    return met.ending() == Outcome.Ending.REFUTED
        ? remarks
        : remarks.neverMet(
            "The premise is never met: nowhere in the region does the first network give "
                + (condition + ", so the proof says nothing about the second."));
  }

  private static boolean occursAtCentre(Violation confident, Graph first, Box box) {
    double[] centre = new double[box.size()];
    Arrays.setAll(centre, i -> box.lower()[i] / 2 + box.upper()[i] / 2);
    Enclosure input = Enclosure.exactly(centre);
    Enclosure logits = Runs.shown(first, centre, first.logits());
    return logits.isFinite()
        && Criterion.of(confident).attackGoal(first).isCertain(input, logits, logits);
  }
}
