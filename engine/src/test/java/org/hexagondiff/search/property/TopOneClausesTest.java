package org.hexagondiff.search.property;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.hexagondiff.bound.rows.Objective;
import org.hexagondiff.pair.Pair;
import org.hexagondiff.query.Labels;
import org.hexagondiff.query.Violation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The clauses at given scores, against the definition of a top-1 violation. */
class TopOneClausesTest {
  /** The clauses read nothing but these two tensors. */
  private static final Pair SCORES =
      new Pair(List.of(), List.of(), new Pair.Ends(0, 0), new Pair.Ends(1, 1));

  private static final int DRAWS = 400;

  /** Many classes and the softmax of three or more are relaxed; all else is exact. */
  @ParameterizedTest
  @CsvSource({
    "2, 0, false, true",
    "5, 0, false, true",
    "2, 0.8, false, true",
    "5, 0.6, true, true",
    "3, 0.5, false, false",
    "5, 0.7, false, false",
    "15, 0, false, false",
    "15, 0.5, false, false"
  })
  void everyViolationMeetsThem(int classes, double confidence, boolean direct, boolean exact) {
    SplittableRandom random = new SplittableRandom(classes);
    int violations = 0;
    for (int draw = 0; draw < DRAWS; draw++) {
      Labels labels = draw % 2 == 0 ? Labels.INDICES : labels(classes, random);
      Violation.TopOne sought = new Violation.TopOne(confidence, direct, labels);
      double[] first = scores(classes, direct, random);
      double[] second = scores(classes, direct, random);
      boolean met = met(sought, scores(classes, direct, random), first, second);
      int picked = argmax(first);
      boolean violated =
          !labels.agree(picked, argmax(second))
              && (direct ? first : softmax(first))[picked] >= confidence;
      if (violated || exact) {
        assertEquals(violated, met, "draw " + draw);
      }
      violations += violated ? 1 : 0;
    }
    assertTrue(violations > DRAWS / 20, violations + " violations");
  }

  @Test
  void aTieCountsSinceTheLowestIndexWinsIt() {
    Violation.TopOne sought = new Violation.TopOne(0);
    double[] last = {0, 1, 2};
    assertTrue(met(sought, last, last, new double[] {2, 0, 2}));
    assertTrue(met(sought, last, new double[] {2, 0, 2}, last));
    assertFalse(met(sought, last, last, new double[] {Math.nextDown(2.0), 0, 2}));
  }

  @Test
  void theConfidenceItselfCounts() {
    double[] other = {0, 1};
    double[] sure = {0.9, 0.1};
    assertTrue(met(new Violation.TopOne(0.9, true, Labels.INDICES), sure, sure, other));
    double[] logits = {Math.log(9), 0};
    assertTrue(met(new Violation.TopOne(0.9), logits, logits, other));
  }

  @Test
  void theTangentRefutesWhatEachLeadAloneAllows() {
    // It leads both rivals by more than log 3, but has only 0.69 of the softmax.
    double[] first = {1.5, 0, 0};
    assertFalse(met(new Violation.TopOne(0.75), first, first, new double[] {0, 1, 0}));
    assertTrue(met(new Violation.TopOne(0.65), first, first, new double[] {0, 1, 0}));
  }

  @Test
  void withoutACommonLabelEveryPickViolates() {
    double[] scores = {0, 1, 2};
    assertTrue(met(new Violation.TopOne(0, false, Labels.disjoint(3)), scores, scores, scores));
  }

  @Test
  void aClassThatCannotWinGetsNoClauses() {
    TopOneClauses clauses =
        new TopOneClauses(SCORES, new double[] {3, 2, 1, 0}, new Violation.TopOne(0));
    int ofOneClass = clauses.goal(new double[] {-1, -1, -1}).atoms().size();
    assertEquals(2 * 3, ofOneClass);
    assertEquals(2 * ofOneClass + 1, clauses.goal(new double[] {-1, 0, -1}).atoms().size());
  }

  /** Whether the goal of a box with this centre holds, if the challenges are bounded exactly. */
  private static boolean met(
      Violation.TopOne sought, double[] centre, double[] first, double[] second) {
    double[][] values = {first, second};
    TopOneClauses clauses = new TopOneClauses(SCORES, centre, sought);
    Goal goal = clauses.goal(atoms(clauses.challenges(), values));
    return goal.condition().bound(atoms(goal.atoms(), values)) >= 0;
  }

  private static double[] atoms(List<Objective> atoms, double[][] values) {
    return atoms.stream()
        .mapToDouble(
            atom ->
                atom.sides().stream().allMatch(side -> side.value(values) >= 0)
                    ? atom.lead().value(values)
                    : Double.NEGATIVE_INFINITY)
        .toArray();
  }

  /** Labels repeat, and the second network has one that the first lacks. */
  private static Labels labels(int classes, SplittableRandom random) {
    return Labels.of(
        random.ints(classes, 0, classes).mapToObj(Integer::toString).toList(),
        random.ints(classes, 0, classes + 1).mapToObj(Integer::toString).toList());
  }

  private static double[] scores(int classes, boolean probabilities, SplittableRandom random) {
    double[] logits = random.doubles(classes, -5, 5).toArray();
    return probabilities ? softmax(logits) : logits;
  }

  private static double[] softmax(double[] logits) {
    double total = Arrays.stream(logits).map(Math::exp).sum();
    return Arrays.stream(logits).map(logit -> Math.exp(logit) / total).toArray();
  }

  private static int argmax(double[] scores) {
    int best = 0;
    for (int k = 1; k < scores.length; k++) {
      best = scores[k] > scores[best] ? k : best;
    }
    return best;
  }
}
