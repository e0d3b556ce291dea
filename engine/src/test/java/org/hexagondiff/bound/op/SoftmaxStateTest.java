package org.hexagondiff.bound.op;

import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.SplittableRandom;
import org.hexagondiff.bound.rows.Range;
import org.hexagondiff.bound.rows.Rounding;
import org.hexagondiff.graph.Layer;
import org.junit.jupiter.api.Test;

class SoftmaxStateTest {
  private static final int CLASSES = 3;

  /** Intervals give the centre, and rows may then show that the scores are nowhere near it. */
  @Test
  void probabilitiesAreEnclosedHoweverFarTheScoresAreFromTheCentre() {
    assertEnclosed(new double[] {0, -600, -600}, new double[] {0, 110, 105});
    SplittableRandom random = new SplittableRandom(1);
    for (int k = 0; k < 2000; k++) {
      assertEnclosed(
          random.doubles(CLASSES, -800, 0).toArray(), random.doubles(CLASSES, 0, 200).toArray());
    }
  }

  private static void assertEnclosed(double[] centre, double[] scores) {
    SoftmaxState tangent =
        new SoftmaxState(new Layer.Softmax(0, new int[] {0, CLASSES}), Rounding.gamma(0));
    Range intervals = new Range(CLASSES);
    for (int j = 0; j < CLASSES; j++) {
      intervals.lower[j] = centre[j] - 1000;
      intervals.upper[j] = centre[j] + 1000;
    }
    tangent.centre(intervals);
    double mean = 0;
    double total = 0;
    for (int j = 0; j < CLASSES; j++) {
      mean += tangent.weights[j] * scores[j];
      total += Math.exp(scores[j]);
    }
    for (int j = 0; j < CLASSES; j++) {
      tangent.lower[j] = scores[j] - mean - 0.01;
      tangent.upper[j] = scores[j] - mean + 0.01;
    }
    tangent.subtractShifts();
    Range out = new Range(CLASSES);
    tangent.enclose(0, out);
    for (int j = 0; j < CLASSES; j++) {
      double share = Math.exp(scores[j]) / total;
      assertTrue(
          out.lower[j] <= share && share <= out.upper[j],
          share + " is not between " + out.lower[j] + " and " + out.upper[j]);
    }
  }
}
