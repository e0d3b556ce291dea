package org.hexagondiff.search.property;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import org.hexagondiff.bound.rows.Objective;
import org.hexagondiff.eval.Enclosure;
import org.hexagondiff.pair.Pair;
import org.hexagondiff.query.Labels;
import org.hexagondiff.query.ScoreRows;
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
      Violation.TopOne sought = new Violation.TopOne(confidence, direct, labels, ScoreRows.ONE);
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
    assertTrue(
        met(new Violation.TopOne(0.9, true, Labels.INDICES, ScoreRows.ONE), sure, sure, other));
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
    assertTrue(
        met(
            new Violation.TopOne(0, false, Labels.disjoint(3), ScoreRows.ONE),
            scores,
            scores,
            scores));
  }

  @Test
  void aClassThatCannotWinGetsNoClauses() {
    Violation.TopOne sought = new Violation.TopOne(0);
    double[] centre = {3, 2, 1, 0};
    int ofOneClass = goal(sought, centre, centre, centre).atoms().size();
    assertEquals(2 * 3, ofOneClass);
    double[] tied = {3, 2, 3, 0};
    assertEquals(2 * ofOneClass + 1, goal(sought, centre, tied, centre).atoms().size());
  }

  @Test
  void aRowThatKeepsItsClassGetsNoClauses() {
    Violation.TopOne sought = new Violation.TopOne(0, false, Labels.INDICES, new ScoreRows(2, 2));
    double[] first = {3, 0, 2, 1, 1, 2};
    assertEquals(0, goal(sought, first, first, first).atoms().size());
    assertEquals(2, goal(sought, first, first, new double[] {3, 0, 2, 5, 1, 2}).atoms().size());
  }

  /** Clauses, attack goal and sweep test against the definition. */
  @ParameterizedTest
  @CsvSource({"0, 1", "0, 2", "0, 4", "0.6, 2"})
  void severalRowsViolateWhereOneOfThemDoes(double confidence, int stride) {
    SplittableRandom random = new SplittableRandom(stride);
    ScoreRows rows = new ScoreRows(4, stride);
    int violations = 0;
    for (int draw = 0; draw < DRAWS; draw++) {
      Labels labels = draw % 4 > 0 ? Labels.INDICES : labels(3, random);
      Violation.TopOne sought = new Violation.TopOne(confidence, confidence > 0, labels, rows);
      double[] first = random.doubles(12).toArray();
      double[] second = Arrays.stream(first).map(x -> x + 0.3 * random.nextDouble()).toArray();
      List<Integer> changed = new ArrayList<>();
      for (int row = 0; row < 4; row++) {
        int start = row / stride * 3 * stride + row % stride;
        double[] x = {first[start], first[start + stride], first[start + 2 * stride]};
        double[] y = {second[start], second[start + stride], second[start + 2 * stride]};
        if (!labels.agree(argmax(x), argmax(y)) && x[argmax(x)] >= confidence) {
          changed.add(row);
        }
      }
      boolean violated = !changed.isEmpty();
      violations += violated ? 1 : 0;
      assertEquals(violated, met(sought, random.doubles(12).toArray(), first, second));
      assertEquals(
          violated,
          Criterion.of(sought).mayOccur(false, new Span(first, first), new Span(second, second)));
      RowsGoal attack = new RowsGoal(sought, 12);
      Enclosure x = Enclosure.exactly(first);
      Enclosure y = Enclosure.exactly(second);
      assertEquals(violated, attack.score(first, first, second, new double[attack.aims()]) > 0);
      assertEquals(violated, attack.isCertain(x, x, y));
      assertEquals(violated, changed.contains(attack.worstRow(x, y)));
    }
    assertTrue(violations > DRAWS / 10 && violations < 0.9 * DRAWS, violations + " violations");
  }

  /** Whether the goal of a box with this centre holds. */
  private static boolean met(
      Violation.TopOne sought, double[] centre, double[] first, double[] second) {
    Goal goal = goal(sought, centre, first, second);
    return goal.condition().bound(atoms(goal.atoms(), new double[][] {first, second})) >= 0;
  }

  /** The goal, if the challenges are bounded by their values at these scores. */
  private static Goal goal(
      Violation.TopOne sought, double[] centre, double[] first, double[] second) {
    Criterion.Root root =
        new Criterion.Root() {
          @Override
          public Goal distance() {
            throw new AssertionError();
          }

          @Override
          public double[] logits(double[] input) {
            return input;
          }

          @Override
          public double[] cheapBounds(List<Objective> objectives) {
            return atoms(objectives, new double[][] {first, second});
          }
        };
    return Criterion.of(sought).goal(SCORES, centre, root);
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
