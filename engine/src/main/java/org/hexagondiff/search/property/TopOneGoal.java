package org.hexagondiff.search.property;

import java.util.Arrays;
import org.hexagondiff.eval.Enclosure;
import org.hexagondiff.query.Labels;
import org.hexagondiff.query.Violation;

/**
 * Different classes, among two or more. Every aim names a class that the first network should pick
 * and a rival that the second should prefer to it. Aim {@code k} fixes the class at {@code k}, aim
 * {@code classes + k} fixes the rival, and the other of the two is whichever is best placed.
 */
final class TopOneGoal implements AttackGoal {
  private final double confidence;
  private final double logOdds;
  private final boolean probabilities;
  private final Labels labels;
  private final int classes;

  /** For each label, the second network's best score that has it, or -1. */
  private final int[] held;

  private final double[] first;
  private final double[] second;
  private int firstTop;
  private int firstNext;
  private int secondTop;

  /** The second network's best score with another label than its top one, or -1. */
  private int secondNext;

  /** The sum of {@code exp(first[k] - first[firstNext])} over all classes but the top one. */
  private double tail;

  TopOneGoal(Violation.TopOne violation, int classes) {
    confidence = violation.confidence();
    probabilities = violation.probabilities();
    labels = violation.labels();
    held = new int[classes];
    this.classes = classes;
    logOdds = Math.log(confidence / (1 - confidence));
    first = new double[classes];
    second = new double[classes];
  }

  @Override
  public int aims() {
    return confidence > 0 ? 2 * classes : classes;
  }

  @Override
  public double score(double[] input, double[] x, double[] y, double[] values) {

    System.arraycopy(x, 0, first, 0, classes);
    System.arraycopy(y, 0, second, 0, classes);
    firstTop = argmax(first, -1);
    firstNext = argmax(first, firstTop);
    secondTop = argmax(second, -1);
    secondNext = -1;
    Arrays.fill(held, -1);
    for (int j = 0; j < classes; j++) {
      int label = labels.ofSecond(j);
      if (label >= 0) {
        held[label] = better(held[label], j);
      }
      if (label != labels.ofSecond(secondTop)) {
        secondNext = better(secondNext, j);
      }
    }
    tail = 0;
    for (int k = 0; confidence > 0 && k < classes; k++) {
      tail += k == firstTop ? 0 : Math.exp(first[k] - first[firstNext]);
    }
    for (int aim = 0; aim < values.length; aim++) {
      int picked = picked(aim);
      values[aim] = Math.min(firstLead(picked), secondLead(rival(aim), picked));
    }
    return values[firstTop];
  }

  private int better(int best, int later) {
    return best < 0 || second[later] > second[best] ? later : best;
  }

  @Override
  public double condition(int aim, int rank, ConditionSlopes form) {

    int picked = picked(aim);
    double firstLead = firstLead(picked);
    double secondLead = secondLead(rival(aim), picked);
    if ((secondLead <= firstLead) == (rank == 0)) {
      if (Double.isInfinite(secondLead) || rival(aim) < 0) {
        return Double.POSITIVE_INFINITY;
      }
      form.second[rival(aim)] += 1;
      form.second[held[labels.ofFirst(picked)]] -= 1;
      return secondLead;
    }
    if (confidence > 0 && !probabilities) {
      double others = logSumOfOthers(picked);
      for (int k = 0; k < classes; k++) {
        form.first[k] = -Math.exp(first[k] - others);
      }
    } else if (!probabilities || firstLead < sureness(picked)) {
      form.first[picked == firstTop ? firstNext : firstTop] = -1;
    }
    form.first[picked] = 1;
    return firstLead;
  }

  /** The class of the two networks' mean, whose boundary runs between theirs. */
  @Override
  public int side() {
    if (confidence > 0) {
      return NO_SIDE;
    }
    int top = 0;
    for (int k = 1; k < classes; k++) {
      top = together(k) > together(top) ? k : top;
    }
    return labels.ofFirst(top);
  }

  private double together(int k) {
    int same = held[labels.ofFirst(k)];
    return first[k] + second[same < 0 ? secondTop : same];
  }

  private int picked(int aim) {
    if (aim < classes) {
      return aim;
    }
    return labels.agree(firstTop, aim - classes) ? firstNext : firstTop;
  }

  private int rival(int aim) {
    if (aim >= classes) {
      return aim - classes;
    }
    return labels.agree(aim, secondTop) ? secondNext : secondTop;
  }

  /** How far the first network is past picking the class with the confidence asked for. */
  private double firstLead(int picked) {
    if (confidence > 0 && !probabilities) {
      return first[picked] - logSumOfOthers(picked) - logOdds;
    }
    double lead = lead(first, picked, picked == firstTop ? firstNext : firstTop);
    return probabilities ? Math.min(lead, sureness(picked)) : lead;
  }

  private double sureness(int picked) {
    return first[picked] == confidence ? TIE : first[picked] - confidence;
  }

  /** How far a rival is ahead, in the second network, of all scores with the picked one's label. */
  private double secondLead(int rival, int picked) {
    int same = held[labels.ofFirst(picked)];
    if (same < 0) {
      return Double.POSITIVE_INFINITY;
    }
    return rival < 0 ? -Double.MAX_VALUE : lead(second, rival, same);
  }

  private double logSumOfOthers(int picked) {
    if (picked == firstTop) {
      return first[firstNext] + Math.log(tail);
    }
    double rest = tail - Math.exp(first[picked] - first[firstNext]);
    return first[firstTop] + Math.log1p(rest * Math.exp(first[firstNext] - first[firstTop]));
  }

  private static double lead(double[] logits, int winner, int loser) {
    double lead = logits[winner] - logits[loser];
    if (lead == 0) {
      return winner < loser ? TIE : -TIE;
    }
    return lead;
  }

  private static int argmax(double[] logits, int except) {
    int top = except == 0 ? 1 : 0;
    for (int k = top + 1; k < logits.length; k++) {
      top = k != except && logits[k] > logits[top] ? k : top;
    }
    return top;
  }

  @Override
  public boolean isCertain(Enclosure input, Enclosure x, Enclosure y) {
    int picked = argmax(x.values(), -1);
    int rival = argmax(y.values(), -1);
    for (int k = 0; k < classes; k++) {
      if ((k != picked && !beats(x, picked, k))
          || (labels.agree(picked, k) && (k == rival || !beats(y, rival, k)))) {
        return false;
      }
    }
    if (probabilities) {
      return x.lower(picked) >= confidence;
    }
    return confidence == 0 || isConfident(x, picked);
  }

  private static boolean beats(Enclosure logits, int winner, int loser) {
    double least = logits.lower(winner);
    return winner < loser ? least >= logits.upper(loser) : least > logits.upper(loser);
  }

  private boolean isConfident(Enclosure logits, int picked) {
    double total = 1;
    for (int k = 0; k < classes; k++) {
      if (k != picked) {
        double share = Math.exp(Math.nextUp(logits.upper(k) - logits.lower(picked)));
        total = Math.nextUp(total + Math.nextUp(Math.nextUp(share)));
      }
    }
    return total * confidence < 1;
  }
}
