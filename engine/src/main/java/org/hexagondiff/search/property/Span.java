package org.hexagondiff.search.property;

import java.util.Arrays;
import org.hexagondiff.eval.Enclosure;
import org.hexagondiff.query.Movement;
import org.hexagondiff.query.Violation;

/** Limits on the real values of a tensor. Those that are not known are infinite, never NaN. */
@SuppressWarnings("ArrayRecordComponent")
public record Span(double[] lower, double[] upper) {
  /** A network's outputs, and what a property reads of it. */
  public record Ends(Span outputs, Span read) {}

  public static Span unbounded(int size) {
    Span span = new Span(new double[size], new double[size]);
    Arrays.fill(span.lower, Double.NEGATIVE_INFINITY);
    Arrays.fill(span.upper, Double.POSITIVE_INFINITY);
    return span;
  }

  public static Span of(Enclosure enclosure) {
    Span span = unbounded(enclosure.size());
    for (int j = 0; j < span.size() && enclosure.isFinite(j); j++) {
      span.lower[j] = enclosure.lower(j);
      span.upper[j] = enclosure.upper(j);
    }
    return span;
  }

  public int size() {
    return lower.length;
  }

  /** A limit on how far a neuron is from the same of another tensor, less a share of its size. */
  public double apart(Span other, int j, double rtol) {
    double apart =
        Math.max(
            Movement.sumUp(upper[j], -other.lower[j]), Movement.sumUp(other.upper[j], -lower[j]));
    return excess(apart, j, rtol);
  }

  /** A limit on a distance less a share of a neuron's size. */
  public double excess(double apart, int j, double rtol) {
    double allowed = Math.nextDown(rtol * Math.max(0, Math.max(lower[j], -upper[j])));
    return allowed > 0 ? Math.max(0, Movement.sumUp(apart, -allowed)) : apart;
  }

  /** A limit on the distance to another tensor. */
  public double distance(Span other, Violation.Metric metric, double rtol) {
    double largest = 0;
    double sum = 0;
    for (int j = 0; j < size(); j++) {
      double apart = apart(other, j, rtol);
      largest = Math.max(largest, apart);
      sum = Math.nextUp(sum + (metric == Violation.Metric.L2 ? Math.nextUp(apart * apart) : apart));
    }
    if (metric == Violation.Metric.LINF || largest == 0) {
      return largest;
    }
    return metric == Violation.Metric.L2 ? Math.nextUp(Math.sqrt(sum)) : sum;
  }

  /** Whether it is so narrow that a smaller region would gain nothing but rounding. */
  public boolean isTight() {
    double width = 0;
    double size = 0;
    for (int j = 0; j < lower.length; j++) {
      width = Math.max(width, upper[j] - lower[j]);
      size = Math.max(size, Math.abs(upper[j]));
    }
    return Double.isFinite(width) && width <= 0x1p-32 * size;
  }
}
