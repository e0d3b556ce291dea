package org.hexagondiff.search.property;

import java.util.ArrayList;
import java.util.List;
import org.eclipse.collections.api.iterator.DoubleIterator;
import org.eclipse.collections.impl.list.mutable.primitive.DoubleArrayList;
import org.hexagondiff.bound.rows.Objective;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.pair.Pair;
import org.hexagondiff.query.Labels;
import org.hexagondiff.query.ScoreRows;
import org.hexagondiff.query.Violation;

/** Networks that pick different classes. */
record TopOneCriterion(Violation.TopOne sought) implements Criterion {
  /** Rows are challenged in turns of about this many objectives, which bounds the memory. */
  private static final int CHALLENGES = 4096;

  @Override
  public boolean isRuledOutBySharing(Pair pair) {
    return sought.labels().areAligned() && pair.first().logits() == pair.second().logits();
  }

  @Override
  public Goal goal(Pair pair, double[] centre, Root root) {
    double[] logits = root.logits(centre);
    Goal.Builder builder = new Goal.Builder();
    List<Condition> winners = new ArrayList<>();
    for (int row = 0; row < sought.rows().count(); ) {
      List<TopOneClauses> turn = new ArrayList<>();
      List<Objective> challenges = new ArrayList<>();
      while (row < sought.rows().count() && challenges.size() < CHALLENGES) {
        TopOneClauses clauses = new TopOneClauses(pair, logits, sought, row++);
        clauses.addChallenges(challenges);
        turn.add(clauses);
      }
      DoubleIterator bounds = new DoubleArrayList(root.cheapBounds(challenges)).doubleIterator();
      for (TopOneClauses clauses : turn) {
        clauses.addWinners(builder, bounds, winners);
      }
    }
    return builder.build(builder.any(winners));
  }

  @Override
  public AttackGoal attackGoal(Graph first) {
    int scores = first.layer(first.logits()).size();
    return sought.rows().count() == 1
        ? new TopOneGoal(sought, scores)
        : new RowsGoal(sought, scores);
  }

  @Override
  public boolean mayOccur(boolean far, Span first, Span second) {
    ScoreRows rows = sought.rows();
    int classes = first.size() / rows.count();
    Span x = Span.unbounded(classes);
    Span y = Span.unbounded(classes);
    for (int row = 0; row < rows.count(); row++) {
      rows.copy(first.lower(), row, x.lower());
      rows.copy(first.upper(), row, x.upper());
      rows.copy(second.lower(), row, y.lower());
      rows.copy(second.upper(), row, y.upper());
      if (mayDisagree(x, y)) {
        return true;
      }
    }
    return false;
  }

  /** Whether the first may pick a class, with the confidence, and the second another. */
  private boolean mayDisagree(Span first, Span second) {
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
