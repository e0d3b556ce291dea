package org.hexagondiff.search.property;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.eclipse.collections.api.iterator.DoubleIterator;
import org.hexagondiff.bound.rows.Form;
import org.hexagondiff.bound.rows.Objective;
import org.hexagondiff.pair.Pair;
import org.hexagondiff.query.Labels;
import org.hexagondiff.query.ScoreRows;
import org.hexagondiff.query.Violation;

/**
 * Top-1 in one row as clauses: class {@code i} wins in the first network, by the lead that the
 * confidence implies, and in the second some {@code j} with another label is at least level with
 * every score that has the label of {@code i}.
 */
final class TopOneClauses {
  /** The strongest rivals of a class are the ones whose atoms can matter. */
  private static final int RIVALS = 12;

  /** Past this many clauses, the other classes must be shown not to win at all. */
  private static final int MAX_CLAUSES = 50_000;

  /** Tangent weights are multiples of this, so that they add up to exactly 1. */
  private static final double GRAIN = 0x1p-20;

  /** An atom weighted so much can close a clause, but is not the one that the search works on. */
  private static final double ASIDE = 0x1p20;

  private final int first;
  private final int second;
  private final ScoreRows rows;
  private final int row;
  private final double[] logits;
  private final Labels labels;

  /** Whether the confidence is about the softmax of the logits. */
  private final boolean confident;

  private final double lead;

  /** Where the logits are probabilities, the least that counts; else 0. */
  private final double floor;

  /** The classes, from the highest logit at the box's centre down. */
  private final List<Integer> ranking = new ArrayList<>();

  /** The second network's classes that are challenged; in a lone row, none is worth it. */
  private final List<Integer> challenged = new ArrayList<>();

  /** The second network's score for the favourite, or -1. */
  private int defender = -1;

  TopOneClauses(Pair pair, double[] logitsAtCentre, Violation.TopOne violation, int row) {
    first = pair.first().logits();
    second = pair.second().logits();
    rows = violation.rows();
    this.row = row;
    logits = rows.copy(logitsAtCentre, row, new double[logitsAtCentre.length / rows.count()]);
    labels = violation.labels();
    double confidence = violation.confidence();
    confident = confidence > 0 && !violation.probabilities();
    // The decimal that the user wrote may lie just below the double.
    double least = Math.nextDown(confidence);
    floor = violation.probabilities() ? least : 0;
    lead =
        confident ? Math.max(0, below(Math.log(Math.nextDown(least / Math.nextUp(1 - least))))) : 0;
    for (int k = 0; k < logits.length; k++) {
      ranking.add(k);
    }
    ranking.sort((a, b) -> Double.compare(logits[b], logits[a]));
    for (int j = 0; rows.count() > 1 && j < logits.length; j++) {
      if (labels.agree(ranking.get(0), j)) {
        defender = j;
      } else {
        challenged.add(j);
      }
    }
    if (defender < 0) {
      challenged.clear();
    }
  }

  private int at(int k) {
    return rows.index(row, k, logits.length);
  }

  private static double below(double logarithm) {
    return logarithm - 4 * Math.ulp(logarithm);
  }

  /** For each class, its lead over the favourite; a class whose bound is negative cannot win. */
  void addChallenges(List<Objective> challenges) {
    for (int rank = 1; rank < logits.length; rank++) {
      challenges.add(new Objective(beats(ranking.get(rank), ranking.get(0))));
    }
    for (int j : challenged) {
      challenges.add(new Objective(margin(j, defender)));
    }
  }

  /**
   * Adds a clause for each class that can still win. A row that the challenges settle gets none, so
   * a map's goal grows only with the pixels that are in doubt.
   *
   * @param bounds yields the bound on each of this row's challenges
   */
  void addWinners(Goal.Builder builder, DoubleIterator bounds, List<Condition> winners) {
    List<Integer> challengers = new ArrayList<>();
    for (int i : ranking.subList(1, logits.length)) {
      if (!(bounds.next() < 0)) {
        challengers.add(i);
      }
    }
    BitSet beaten = new BitSet();
    for (int j : challenged) {
      beaten.set(j, bounds.next() < 0);
    }
    int favourite = ranking.get(0);
    if (challenged.isEmpty() || beaten.cardinality() < challenged.size()) {
      winners.add(overtaken(builder, favourite, beaten));
    }
    for (int i : challengers) {
      boolean room = builder.size() + 1 < 2 * MAX_CLAUSES;
      List<Form> sides = room ? winning(i, favourite) : List.of();
      Condition wins = builder.atom(new Objective(beats(i, favourite), sides, 0));
      winners.add(room ? builder.all(List.of(wins, overtaken(builder, i, beaten))) : wins);
    }
  }

  /** Class {@code i} is picked with enough confidence, and the second network picks another. */
  private Condition overtaken(Goal.Builder builder, int i, BitSet beaten) {
    List<Integer> agreeing =
        IntStream.range(0, logits.length).filter(j -> labels.agree(i, j)).boxed().toList();
    List<Form> winning = winning(i, i);
    List<Condition> parts = new ArrayList<>();
    if (floor > 0 || agreeing.isEmpty()) {
      // No margin of the second network refutes these, so the conditions on the first stand alone.
      for (Form condition : winning) {
        parts.add(builder.atom(new Objective(condition, winning, 0)));
      }
    } else if (confident && !winning.isEmpty()) {
      // A lack of confidence ends the matter, however far the second network's class is behind.
      Form condition = winning.get(winning.size() - 1);
      parts.add(builder.atom(new Objective(condition, List.of(condition), ASIDE)));
    }
    if (!agreeing.isEmpty()) {
      List<Condition> clauses = new ArrayList<>();
      for (int j = 0; j < logits.length; j++) {
        if (!labels.agree(i, j) && !beaten.get(j)) {
          clauses.add(ahead(builder, j, agreeing, i, winning));
        }
      }
      parts.add(builder.any(clauses));
    }
    return parts.size() == 1 ? parts.get(0) : builder.all(parts);
  }

  /** Each margin comes as the second network's, and as a pure difference from the first's. */
  private Condition ahead(
      Goal.Builder builder, int j, List<Integer> agreeing, int i, List<Form> winning) {
    int rival = labels.ofSecond(j);
    List<Form> sides = new ArrayList<>();
    if (rival >= 0) {
      sides.add(beats(i, rival));
    }
    sides.addAll(winning);
    if (rival >= 0 && confident && logits.length > 2) {
      sides.add(tangent(i, rival));
    }
    List<Condition> atoms = new ArrayList<>();
    for (int held : agreeing) {
      Form margin = margin(j, held);
      atoms.add(builder.atom(new Objective(margin, sides, 0)));
      if (rival >= 0) {
        atoms.add(builder.atom(new Objective(margin, sides, 1)));
      }
    }
    return builder.all(atoms);
  }

  private Form margin(int j, int held) {
    return new Form(2, 0).plus(1, second, at(j)).plus(-1, second, at(held));
  }

  private Form beats(int i, int k) {
    return new Form(2, -lead).plus(1, first, at(i)).plus(-1, first, at(k));
  }

  private List<Form> winning(int i, int except) {
    List<Form> sides = new ArrayList<>();
    for (int k : ranking.subList(0, Math.min(RIVALS, logits.length))) {
      if (k != i && k != except) {
        sides.add(beats(i, k));
      }
    }
    if (confident && logits.length > 2) {
      sides.add(tangent(i, i));
    }
    if (floor > 0) {
      sides.add(new Form(1, -floor).plus(1, first, at(i)));
    }
    return sides;
  }

  /**
   * A tangent of the exact condition. The rivals' log-sum-exp is at least their mean under any
   * weights plus the weights' entropy. These are the centre's softmax, half moved to {@code j}
   * unless it is i.
   */
  private Form tangent(int i, int j) {
    List<Integer> rivals = new ArrayList<>(ranking.subList(0, Math.min(RIVALS, logits.length)));
    rivals.remove((Integer) i);
    if (j != i && !rivals.contains(j)) {
      rivals.add(j);
    }
    double total = 0;
    for (int k : rivals) {
      total += Math.exp(logits[k] - logits[rivals.get(0)]);
    }
    double[] weights = new double[rivals.size()];
    weights[0] = 1;
    for (int r = 1; r < weights.length; r++) {
      int k = rivals.get(r);
      double share = Math.exp(logits[k] - logits[rivals.get(0)]) / total;
      share = j == i ? share : share / 2 + (k == j ? 0.5 : 0);
      weights[r] = share > 0 ? Math.min(weights[0], Math.floor(share / GRAIN) * GRAIN) : 0;
      weights[0] -= weights[r];
    }
    double entropy = 0;
    for (double weight : weights) {
      entropy -= weight > 0 ? weight * Math.log(weight) : 0;
    }
    // All terms are positive, so the sum is within a few dozen roundings of the true one.
    Form form =
        new Form(1 + weights.length, -(lead + entropy) * (1 - 0x1p-46)).plus(1, first, at(i));
    for (int r = 0; r < weights.length; r++) {
      form.plus(-weights[r], first, at(rivals.get(r)));
    }
    return form;
  }
}
