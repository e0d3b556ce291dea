package org.hexagondiff.bound.rows;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Holds cuts and clips against exact arithmetic, at a point that lies on every one of them. */
class CutsTest {
  private static final int INPUTS = 12;

  private final Range box = new Range(INPUTS);
  private final Strips strips = new Strips(new int[] {INPUTS});
  private final Cuts cuts = new Cuts(box, Rounding.gamma(0));

  @ParameterizedTest
  @CsvSource({"0, 1, 1", "1e6, 1e-6, 1", "1, 1e-15, 1e20", "1e-160, 1e-160, 1e-160"})
  void aClipKeepsEveryPointThatReachesItsLevel(double centre, double radius, double slope) {
    SplittableRandom random = new SplittableRandom(1);
    int clips = 0;
    for (int trial = 0; trial < 100; trial++) {
      double[] point = new double[INPUTS];
      for (int i = 0; i < INPUTS; i++) {
        point[i] = centre * random.nextGaussian();
        box.lower[i] = point[i] - radius * random.nextInt(3) * random.nextDouble();
        box.upper[i] = point[i] + radius * random.nextInt(3) * random.nextDouble();
      }
      cuts.fitBox();
      cuts.hurry(trial % 2 == 0);
      for (int k = 0; k < trial % 5; k++) {
        cuts.add(strips, 0, sweep(random.doubles(INPUTS, -slope, slope).toArray(), point));
      }
      double[] row = random.doubles(INPUTS, -slope, slope).toArray();
      double bound = sweep(row, point);
      assertTrue(cuts.tighten(strips, 0, bound) >= 0, "trial " + trial);
      Clip clip = cuts.clip(strips, 0, bound, 0);
      if (clip == null) {
        continue;
      }
      clips++;
      BigDecimal value = exact(clip.constant);
      for (int i = 0; i < INPUTS; i++) {
        value = value.add(exact(clip.slopes[i]).multiply(exact(point[i])));
      }
      assertTrue(value.signum() >= 0, "trial " + trial);

      box.upper[trial % INPUTS] = point[trial % INPUTS];
      cuts.fitBox();
      cuts.add(clip);
      double against = sweep(Arrays.stream(clip.slopes).map(c -> -c).toArray(), point);
      assertTrue(cuts.tighten(strips, 0, against) >= 0, "trial " + trial);
    }
    assertTrue(clips > 90, clips + " clips");
  }

  @Test
  void aClipNarrowsOtherRows() {
    Arrays.fill(box.upper, 1);
    double[] origin = new double[INPUTS];
    double[] ones = box.upper.clone();
    assertNull(cuts.clip(strips, 0, sweep(ones, origin), INPUTS - 0.25));
    cuts.fitBox();
    assertNull(cuts.clip(strips, 0, sweep(ones, origin), -1));
    Clip clip = cuts.clip(strips, 0, sweep(ones, origin), INPUTS - 0.25);
    assertNotNull(clip);
    cuts.add(clip);
    double[] first = new double[INPUTS];
    first[0] = -1;
    assertEquals(-0.75, cuts.tighten(strips, 0, sweep(first, origin)), 1e-9);
  }

  /** Makes the row with these slopes that is 0 at a point, and returns its bound over the box. */
  private double sweep(double[] slopes, double[] point) {
    strips.clear(1);
    BigDecimal bound = BigDecimal.ZERO;
    for (int i = 0; i < INPUTS; i++) {
      int start = strips.claim(0, i);
      strips.data[start] = slopes[i];
      BigDecimal end = exact(slopes[i] > 0 ? box.upper[i] : box.lower[i]);
      bound = bound.add(exact(slopes[i]).multiply(end.subtract(exact(point[i]))));
    }
    return Math.nextUp(bound.doubleValue());
  }

  private static BigDecimal exact(double value) {
    return new BigDecimal(value);
  }
}
