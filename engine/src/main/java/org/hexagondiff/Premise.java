package org.hexagondiff;

import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.hexagondiff.eval.Evaluator;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.query.Box;
import org.hexagondiff.query.Labels;
import org.hexagondiff.query.Violation;

/** Asks whether the first network is ever as confident as a proved claim supposes. */
final class Premise {
  private static final int LEAST_SUBPROBLEMS = 500;
  private static final double LEAST_SECONDS = 2;

  private Premise() {}

  /** Whether the claim has a premise, and the call is about the whole region or stands for it. */
  static boolean isWanted(Claim claim, Options options) {
    return claim.violation() instanceof Violation.TopOne top
        && top.confidence() > 0
        && (options.part == null || options.part.routes.isEmpty())
        && options.onlyEvaluations == 0;
  }

  /** The options for this side question, which may cost about as much as the proof did. */
  static Options limited(Options options, Result proof) {
    double seconds = Math.max(LEAST_SECONDS, 2 * proof.seconds());
    if (options.timeout != null) {
      double allowed = options.timeout.getSeconds() + options.timeout.getNano() / 1e9;
      seconds = Math.max(0, Math.min(seconds, allowed - proof.seconds()));
    }
    Options whole = options.withListener(progress -> {});
    whole.part = null;
    return whole
        .withTimeout(Duration.ofNanos((long) (seconds * 1e9)))
        .withMaxSubproblems(Math.max(LEAST_SUBPROBLEMS, proof.subproblems()));
  }

  /**
   * The claim's remarks, with one more unless some input is known to meet the premise.
   *
   * @param first the first network, over the boxes
   * @param search seeks a violation in the boxes
   */
  static Remarks examined(
      Claim claim, Graph first, List<Box> boxes, Function<Violation, Verdict> search) {
    Violation.TopOne top = (Violation.TopOne) claim.violation();
    if (holdsAtCentre(top, first, boxes.get(0))) {
      return claim.remarks();
    }
    Labels disjoint = Labels.disjoint(claim.firstLabels().size());
    String condition =
        ("a class the probability "
                + new BigDecimal(top.confidence(), new MathContext(15)).stripTrailingZeros())
            + (top.probabilities() ? " (its score)" : " (the softmax of its logits)");
    return switch (search.apply(
        new Violation.TopOne(top.confidence(), top.probabilities(), disjoint))) {
      case DIFFERENT -> claim.remarks();
      case EQUIVALENT ->
          claim
              .remarks()
              .emptily(
                  ("The premise is never met: nowhere in the region does the first network give ")
                      + (condition + ", so the claim holds emptily."));
      case UNKNOWN ->
          claim
              .remarks()
              .with(
                  ("The premise may never be met: no input was found at which the first network")
                      + (" gives " + condition + "."));
    };
  }

  private static boolean holdsAtCentre(Violation.TopOne top, Graph first, Box box) {
    double[] centre = new double[box.size()];
    Arrays.setAll(centre, i -> box.lower()[i] / 2 + box.upper()[i] / 2);
    Evaluator evaluator = new Evaluator(first);
    evaluator.evaluate(centre);
    double[] logits = evaluator.values(first.logits());
    double best = Arrays.stream(logits).max().orElseThrow();
    double probability =
        top.probabilities() ? best : 1 / Arrays.stream(logits).map(z -> Math.exp(z - best)).sum();
    return probability >= top.confidence();
  }
}
