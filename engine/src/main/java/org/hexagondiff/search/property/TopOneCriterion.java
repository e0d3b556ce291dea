package org.hexagondiff.search.property;

import org.hexagondiff.graph.Graph;
import org.hexagondiff.pair.Pair;
import org.hexagondiff.query.Labels;
import org.hexagondiff.query.Violation;

/** Networks that pick different classes. */
record TopOneCriterion(Violation.TopOne sought) implements Criterion {
  @Override
  public boolean isRuledOutBySharing(Pair pair) {
    return sought.labels().areAligned() && pair.first().logits() == pair.second().logits();
  }

  @Override
  public Goal goal(Pair pair, Root root) {
    TopOneClauses clauses = new TopOneClauses(pair, root.logits(), sought);
    return clauses.goal(root.bounds(clauses.challenges()));
  }

  @Override
  public AttackGoal attackGoal(Graph first) {
    return new TopOneGoal(sought, first.layer(first.logits()).size());
  }

  @Override
  public boolean canBeSwept() {
    return true;
  }

  /** Whether the first may pick a class, with the confidence, and the second another. */
  @Override
  public boolean mayOccur(boolean far, Span first, Span second) {
    Labels labels = sought.labels();
    int firstSafest = safest(first);
    int secondSafest = safest(second);
    boolean rivals = false;
    for (int k = 0; k < second.size(); k++) {
      rivals |=
          mayWin(second, k, secondSafest) && labels.ofSecond(k) != labels.ofSecond(secondSafest);
    }
    double confidence = sought.confidence();
    for (int k = 0; k < first.size(); k++) {
      if (mayWin(first, k, firstSafest)
          && (rivals || !labels.agree(k, secondSafest))
          && (sought.probabilities()
              ? first.upper()[k] >= Math.nextDown(confidence)
              : confidence == 0 || mayBeConfident(first, k, confidence))) {
        return true;
      }
    }
    return false;
  }

  /** The first class with the highest lower limit, which every winner must beat. */
  private static int safest(Span logits) {
    int safest = 0;
    for (int k = 1; k < logits.size(); k++) {
      safest = logits.lower()[k] > logits.lower()[safest] ? k : safest;
    }
    return safest;
  }

  private static boolean mayWin(Span logits, int k, int safest) {
    double bar = logits.lower()[safest];
    return k <= safest ? logits.upper()[k] >= bar : logits.upper()[k] > bar;
  }

  private static boolean mayBeConfident(Span logits, int picked, double confidence) {
    double total = 1;
    for (int k = 0; k < logits.size(); k++) {
      if (k != picked) {
        double share = Math.exp(Math.nextDown(logits.lower()[k] - logits.upper()[picked]));
        total = Math.nextDown(total + Math.nextDown(Math.nextDown(share)));
      }
    }
    return !(total * confidence > 1);
  }
}
