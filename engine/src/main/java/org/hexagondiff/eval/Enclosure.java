package org.hexagondiff.eval;

import java.util.Arrays;

/** Real numbers, each within its error of its value. An error of zero means that it is exact. */
@SuppressWarnings("ArrayRecordComponent")
public record Enclosure(double[] values, double[] errors) {
  Enclosure(int size) {
    this(new double[size], new double[size]);
  }

  /** Exactly these numbers, which are not copied. */
  public static Enclosure exactly(double[] values) {
    return new Enclosure(values, new double[values.length]);
  }

  /** The same values, with nothing known of their errors. */
  Enclosure withoutLimits() {
    double[] unknown = new double[values.length];
    Arrays.fill(unknown, Double.NaN);
    return new Enclosure(values, unknown);
  }

  public int size() {
    return values.length;
  }

  public double lower(int i) {
    return errors[i] == 0 ? values[i] : Math.nextDown(values[i] - errors[i]);
  }

  public double upper(int i) {
    return errors[i] == 0 ? values[i] : Math.nextUp(values[i] + errors[i]);
  }

  public boolean isFinite(int i) {
    return Double.isFinite(lower(i)) && Double.isFinite(upper(i));
  }

  public boolean isFinite() {
    for (int i = 0; i < values.length; i++) {
      if (!isFinite(i)) {
        return false;
      }
    }
    return true;
  }
}
