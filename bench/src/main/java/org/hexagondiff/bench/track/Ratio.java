package org.hexagondiff.bench.track;

import org.apache.commons.math3.distribution.TDistribution;
import org.apache.commons.math3.stat.StatUtils;

/** The time after over the time before, with Welch's interval on the logarithms of fork means. */
record Ratio(double estimate, double low, double high) {
  /** High, since a comparison makes dozens of tests and one false alarm fails it. */
  static final double CONFIDENCE = 0.99;

  static Ratio of(Score before, Score after) {
    double[] a = before.logTimes();
    double[] b = after.logTimes();
    if (a.length < 2 || b.length < 2) {
      throw new Failure(before.name() + ": a comparison needs at least two forks on each side");
    }
    double shift = StatUtils.mean(b) - StatUtils.mean(a);
    double margin = margin(a, b);
    return new Ratio(Math.exp(shift), Math.exp(shift - margin), Math.exp(shift + margin));
  }

  private static double margin(double[] a, double[] b) {
    double va = StatUtils.variance(a) / a.length;
    double vb = StatUtils.variance(b) / b.length;
    double variance = va + vb;
    if (variance == 0) {
      return 0;
    }
    double freedom = variance * variance / (va * va / (a.length - 1) + vb * vb / (b.length - 1));
    double t = new TDistribution(freedom).inverseCumulativeProbability((1 + CONFIDENCE) / 2);
    return t * Math.sqrt(variance);
  }

  boolean slowerBy(double share) {
    return low > 1 + share;
  }

  boolean fasterBy(double share) {
    return high < 1 / (1 + share);
  }
}
