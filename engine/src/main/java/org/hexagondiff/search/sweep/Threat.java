package org.hexagondiff.search.sweep;

import org.hexagondiff.query.Labels;
import org.hexagondiff.query.Violation;

/** What limits on both networks' ends allow of a violation. */
final class Threat {
  private Threat() {}

  /** A limit on the distance between two outputs. */
  static double distance(Violation.Metric metric, double rtol, Span first, Span second) {
    double largest = 0;
    double sum = 0;
    for (int j = 0; j < first.size(); j++) {
      double apart = first.apart(second, j, rtol);
      largest = Math.max(largest, apart);
      sum = Math.nextUp(sum + (metric == Violation.Metric.L2 ? Math.nextUp(apart * apart) : apart));
    }
    if (metric == Violation.Metric.LINF || largest == 0) {
      return largest;
    }
    return metric == Violation.Metric.L2 ? Math.nextUp(Math.sqrt(sum)) : sum;
  }

  /** Whether the first may pick a class, with the confidence, and the second another. */
  static boolean mayDisagree(Violation.TopOne sought, Span first, Span second) {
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
