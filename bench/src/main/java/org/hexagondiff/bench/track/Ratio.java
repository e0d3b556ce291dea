package org.hexagondiff.bench.track;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.apache.commons.math3.distribution.TDistribution;
import org.apache.commons.math3.stat.StatUtils;

/**
 * The time after over the time before, with an interval from the logarithms of the forks' times.
 */
record Ratio(double estimate, double low, double high) {
  /** High, since a comparison makes dozens of tests and one false alarm fails it. */
  static final double CONFIDENCE = 0.99;

  /** One pair in so many is trimmed from each end. */
  private static final int TRIMMED = 7;

  /** Welch's interval, for forks that have nothing to do with each other. */
  static Ratio unpaired(Score before, Score after) {
    double[] a = before.logTimes();
    double[] b = after.logTimes();
    if (a.length < 2 || b.length < 2) {
      throw new Failure(before.name() + ": a comparison needs at least two forks on each side");
    }
    double va = StatUtils.variance(a) / a.length;
    double vb = StatUtils.variance(b) / b.length;
    double variance = va + vb;
    double freedom = variance * variance / (va * va / (a.length - 1) + vb * vb / (b.length - 1));
    return around(StatUtils.mean(b) - StatUtils.mean(a), variance, freedom);
  }

  /**
   * For forks that ran in pairs. The ratio within a pair cancels a drift in the machine's speed,
   * and Yuen's trimmed interval keeps a pair that a burst has hit from hiding all the others.
   */
  static Ratio paired(Score before, Score after) {
    double[] a = before.logTimes();
    double[] b = after.logTimes();
    int count = a.length;
    double[] shifts = IntStream.range(0, count).mapToDouble(k -> b[k] - a[k]).sorted().toArray();
    int cut = count / TRIMMED;
    int kept = count - 2 * cut;
    Arrays.fill(shifts, 0, cut, shifts[cut]);
    Arrays.fill(shifts, count - cut, count, shifts[count - cut - 1]);
    double variance = StatUtils.variance(shifts) * (count - 1) / (kept * (kept - 1.0));
    return around(StatUtils.mean(shifts, cut, kept), variance, kept - 1);
  }

  private static Ratio around(double shift, double variance, double freedom) {
    double margin =
        variance == 0
            ? 0
            : new TDistribution(freedom).inverseCumulativeProbability((1 + CONFIDENCE) / 2)
                * Math.sqrt(variance);
    return new Ratio(Math.exp(shift), Math.exp(shift - margin), Math.exp(shift + margin));
  }

  /** Judges by the share of the time before that may be added. */
  Finding finding(double share) {
    if (low > 1 + share) {
      return Finding.SLOWER;
    }
    if (high > 1 + share) {
      return Finding.UNDECIDED;
    }
    return high < 1 / (1 + share) ? Finding.FASTER : Finding.NO_SLOWER;
  }
}
