package org.hexagondiff.property;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.hexagondiff.eval.Enclosure;
import org.hexagondiff.eval.Evaluator;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.query.Box;
import org.hexagondiff.query.Labels;
import org.hexagondiff.query.Violation;
import org.hexagondiff.search.property.Criterion;

/** Asks whether the first network is ever as confident as a proved property supposes. */
public final class ConfidenceCheck {
  private ConfidenceCheck() {}

  /**
   * The property's remarks, with one more unless some input is known to meet the premise.
   *
   * @param first the first network, over the boxes
   * @param occurs whether a violation occurs in the boxes, if a search can tell
   */
  public static Remarks examined(
      ResolvedProperty resolved,
      Graph first,
      List<Box> boxes,
      Function<Violation, Optional<Boolean>> occurs) {
    Violation.TopOne top = (Violation.TopOne) resolved.violation();
    Labels disjoint = Labels.disjoint(first.layer(first.logits()).size() / top.rows().count());
    Violation confident =
        new Violation.TopOne(top.confidence(), top.probabilities(), disjoint, top.rows());
    Remarks remarks = resolved.remarks();
    if (occursAtCentre(confident, first, boxes.get(0))) {
      return remarks;
    }
    String condition =
        ("a class the probability "
                + new BigDecimal(top.confidence(), new MathContext(15)).stripTrailingZeros())
            + (top.probabilities() ? " (its score)" : " (the softmax of its logits)");
    Optional<Boolean> met = occurs.apply(confident);
    if (met.isEmpty()) {
      return remarks.with(
          "The premise may never be met: no input was found at which the first network"
              + (" gives " + condition + "."));
    }
    return met.get()
        ? remarks
        : remarks.emptily(
            "The premise is never met: nowhere in the region does the first network give "
                + (condition + ", so the claim holds emptily."));
  }

  private static boolean occursAtCentre(Violation confident, Graph first, Box box) {
    double[] centre = new double[box.size()];
    Arrays.setAll(centre, i -> box.lower()[i] / 2 + box.upper()[i] / 2);
    Enclosure input = Enclosure.exactly(centre);
    Enclosure logits = new Evaluator(first).enclose(input)[first.logits()];
    return logits.isFinite()
        && Criterion.of(confident).attackGoal(first).isCertain(input, logits, logits);
  }
}
