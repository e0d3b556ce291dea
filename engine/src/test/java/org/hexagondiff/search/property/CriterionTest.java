package org.hexagondiff.search.property;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.hexagondiff.query.Labels;
import org.hexagondiff.query.ScoreRows;
import org.hexagondiff.query.Violation;
import org.junit.jupiter.api.Test;

/** Limits against points within them, on a coarse grid so that ties are common. */
class CriterionTest {
  private static final int CLASSES = 3;

  private final Random random = new Random(4);

  @Test
  void noDisagreementIsMissedAndAtAPointNoneIsInvented() {
    for (int trial = 0; trial < 20_000; trial++) {
      List<String> ours = names();
      List<String> theirs = trial % 2 == 0 ? ours : names();
      double confidence = trial % 3 == 0 ? 0 : 0.52;
      boolean probabilities = trial % 3 == 1;
      Violation.TopOne sought =
          new Violation.TopOne(confidence, probabilities, Labels.of(ours, theirs), ScoreRows.ONE);
      double[] x = scores();
      double[] y = scores();
      int picked = top(x);
      double odds =
          probabilities ? x[picked] : Math.exp(x[picked]) / Arrays.stream(x).map(Math::exp).sum();
      boolean violates = !ours.get(picked).equals(theirs.get(top(y))) && odds >= confidence;
      assertEquals(violates, Criterion.of(sought).mayOccur(false, new Span(x, x), new Span(y, y)));
      assertTrue(!violates || Criterion.of(sought).mayOccur(false, around(x), around(y)));
    }
  }

  @Test
  void aRelativeToleranceIsTakenFromTheSmallestFirstOutput() {
    for (int trial = 0; trial < 5000; trial++) {
      double[] x = scores();
      double[] y = scores();
      double excess = 0;
      for (int j = 0; j < CLASSES; j++) {
        excess = Math.max(excess, Math.abs(y[j] - x[j]) - 0.5 * Math.abs(x[j]));
      }
      Violation.Metric metric = Violation.Metric.LINF;
      assertEquals(excess, new Span(x, x).distance(new Span(y, y), metric, 0.5), 1e-15);
      assertTrue(excess <= around(x).distance(around(y), metric, 0.5));
    }
  }

  private List<String> names() {
    return random.ints(CLASSES, 0, CLASSES + 1).mapToObj(Integer::toString).toList();
  }

  private double[] scores() {
    return random.ints(CLASSES, -2, 5).mapToDouble(level -> 0.25 * level).toArray();
  }

  private Span around(double[] point) {
    return new Span(
        Arrays.stream(point).map(value -> value - 0.25 * random.nextInt(3)).toArray(),
        Arrays.stream(point).map(value -> value + 0.25 * random.nextInt(3)).toArray());
  }

  private static int top(double[] scores) {
    int top = 0;
    for (int k = 1; k < scores.length; k++) {
      top = scores[k] > scores[top] ? k : top;
    }
    return top;
  }
}
