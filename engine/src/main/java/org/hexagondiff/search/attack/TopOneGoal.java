package org.hexagondiff.search.attack;

import java.util.Arrays;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.eval.Enclosure;

/**
 * Different classes. Every aim names a class that the first network should pick and a rival that
 * the second should prefer to it. Aim {@code k} fixes the class at {@code k}, aim {@code classes +
 * k} fixes the rival, and the other of the two is whichever is best placed.
 */
final class TopOneGoal implements AttackGoal {
  private final double confidence;
  private final double logOdds;
  private final int classes;
  private final double[] first;
  private final double[] second;
  private int firstTop;
  private int firstNext;
  private int secondTop;
  private int secondNext;

  /** The sum of {@code exp(first[k] - first[firstNext])} over all classes but the top one. */
  private double tail;

  TopOneGoal(double confidence, int classes) {
    this.confidence = confidence;
    this.classes = classes;
    logOdds = Math.log(confidence / (1 - confidence));
    first = new double[classes];
    second = new double[classes];
  }

  @Override
  public int tensor(Graph graph) {
    return graph.logits();
  }

  @Override
  public int aims() {
    return confidence > 0 ? 2 * classes : classes;
  }

  @Override
  public double score(double[] input, double[] x, double[] y, double[] values) {
    if (classes == 1) {
      Arrays.fill(values, Double.NEGATIVE_INFINITY);
      return Double.NEGATIVE_INFINITY;
    }
    System.arraycopy(x, 0, first, 0, classes);
    System.arraycopy(y, 0, second, 0, classes);
    firstTop = argmax(first, -1);
    firstNext = argmax(first, firstTop);
    secondTop = argmax(second, -1);
    secondNext = argmax(second, secondTop);
    tail = 0;
    for (int k = 0; confidence > 0 && k < classes; k++) {
      tail += k == firstTop ? 0 : Math.exp(first[k] - first[firstNext]);
    }
    for (int aim = 0; aim < values.length; aim++) {
      int picked = picked(aim);
      values[aim] = Math.min(firstLead(picked), lead(second, rival(aim), picked));
    }
    return values[firstTop];
  }

  @Override
  public double condition(int aim, int rank, ConditionSlopes form) {
    if (classes == 1) {
      return Double.POSITIVE_INFINITY;
    }
    int picked = picked(aim);
    double firstLead = firstLead(picked);
    double secondLead = lead(second, rival(aim), picked);
    if ((secondLead <= firstLead) == (rank == 0)) {
      form.second[rival(aim)] = 1;
      form.second[picked] = -1;
      return secondLead;
    }
    if (confidence > 0) {
      double others = logSumOfOthers(picked);
      for (int k = 0; k < classes; k++) {
        form.first[k] = -Math.exp(first[k] - others);
      }
    } else {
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
      top = first[k] + second[k] > first[top] + second[top] ? k : top;
    }
    return top;
  }

  private int picked(int aim) {
    if (aim < classes) {
      return aim;
    }
    return aim - classes == firstTop ? firstNext : firstTop;
  }

  private int rival(int aim) {
    if (aim >= classes) {
      return aim - classes;
    }
    return aim == secondTop ? secondNext : secondTop;
  }

  /** How far the first network is past picking the class with the confidence asked for. */
  private double firstLead(int picked) {
    if (confidence > 0) {
      return first[picked] - logSumOfOthers(picked) - logOdds;
    }
    return lead(first, picked, picked == firstTop ? firstNext : firstTop);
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
    boolean overtaken = false;
    for (int k = 0; k < classes; k++) {
      if (k != picked) {
        if (!beats(x, picked, k)) {
          return false;
        }
        overtaken |= beats(y, k, picked);
      }
    }
    return overtaken && (confidence == 0 || isConfident(x, picked));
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
