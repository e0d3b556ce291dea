package org.hexagondiff.kernel.linearize;

import org.hexagondiff.kernel.simd.Slack;

/**
 * Linearizes {@code f(x) = x < 0 ? leak * x : x} over the first {@code length} slots of padded
 * arrays. Results hold in exact arithmetic. The padding may be overwritten.
 */
public interface Rectifiers {
  /** The slope of the arm that holds the larger part of a range. */
  static double armSlope(double leak, double lower, double upper) {
    return upper > -lower ? 1 : leak;
  }

  /** The slope of the chord of a range that has the kink inside. */
  static double chordSlope(double leak, double lower, double upper) {
    return leak + (1 - leak) * (upper / (upper - lower));
  }

  /** The chord's intercept, moved outward by what the slope's rounding can amount to. */
  static double chordIntercept(double leak, double slope, double lower, double upper) {
    double error = 2 * Slack.SHORT * (1 + Math.abs(leak)) * (upper - lower) + Slack.UNDERFLOW;
    return (leak - slope) * lower + (leak <= 1 ? error : -error);
  }

  /** The chord on one side and the longer arm on the other. A stable slot gets its arm on both. */
  void lines(double leak, double[] lower, double[] upper, Lines lines, int length);

  /** Both planes of {@code f(y) - beta * f(x)}, with their weights. */
  void planes(double leak, Gbounds sides, Plane lower, Plane upper, int length);
}
