package org.hexagondiff.relax.envelope;

import org.hexagondiff.activation.elementary.Stepped;
import org.hexagondiff.kernel.simd.Slack;

/** The envelope of straight parts: the hull of their ends, and exact within one part. */
final class SteppedEnvelope extends Envelope {
  private final Stepped function;

  /** Both ends of each part in the range, from left to right. */
  private final double[] ends;

  private final double[] values;
  private final double[] errors;
  private int count;
  private int firstPart;
  private boolean straight;

  SteppedEnvelope(Stepped function) {
    super(function);
    this.function = function;
    ends = new double[2 * function.parts()];
    values = new double[ends.length];
    errors = new double[ends.length];
  }

  @Override
  void trace(double lower, double upper) {
    firstPart = function.partAt(lower);
    straight = true;
    count = 0;
    for (int part = firstPart, last = function.partAt(upper); part <= last; part++) {
      add(part, Math.max(lower, function.start(part)));
      add(part, Math.min(upper, function.end(part)));
      straight &=
          function.slope(part) == function.slope(firstPart)
              && function.offset(part) == function.offset(firstPart);
    }
  }

  private void add(int part, double x) {
    ends[count] = x;
    values[count] = function.valueWithin(part, x);
    errors[count++] = function.errorWithin(part, x);
  }

  @Override
  double peak(double side) {
    double most = Double.NEGATIVE_INFINITY;
    for (int end = 0; end < count; end++) {
      most = Math.max(most, side * values[end] + errors[end]);
    }
    return most;
  }

  @Override
  void touchAt(double side, double point) {
    flatten(side);
    if (straight) {
      slope = side * function.slope(firstPart);
      intercept = side * function.offset(firstPart);
      return;
    }
    double lowest = intercept;
    for (int a = 0; a < count && ends[a] <= point; a++) {
      for (int b = a + 1; b < count; b++) {
        double chord = side * (values[b] - values[a]) / (ends[b] - ends[a]);
        if (ends[b] >= point && Math.abs(chord) < STEEPEST) {
          double support = support(side, chord);
          if (chord * point + support < lowest) {
            lowest = chord * point + support;
            slope = chord;
            intercept = support;
          }
        }
      }
    }
    findTouches(side, point);
  }

  private double support(double side, double slope) {
    double most = Double.NEGATIVE_INFINITY;
    for (int end = 0; end < count; end++) {
      most = Math.max(most, interceptThrough(ends[end], side * values[end], slope, errors[end]));
    }
    return most + Slack.UNDERFLOW;
  }

  /** Narrows the span to the outermost ends that the line all but touches. */
  private void findTouches(double side, double point) {
    left = point;
    right = point;
    for (int end = 0; end < count; end++) {
      double line = slope * ends[end];
      if (line + intercept - side * values[end]
          <= 0x1p-40 * (Math.abs(line) + Math.abs(intercept))) {
        left = Math.min(left, ends[end]);
        right = Math.max(right, ends[end]);
      }
    }
  }
}
