package org.hexagondiff.search.attack;

/** Real numbers, each within its error of its value. An error of zero means that it is exact. */
@SuppressWarnings("ArrayRecordComponent")
record Enclosure(double[] values, double[] errors) {
  Enclosure(int size) {
    this(new double[size], new double[size]);
  }

  int size() {
    return values.length;
  }

  double lower(int i) {
    return errors[i] == 0 ? values[i] : Math.nextDown(values[i] - errors[i]);
  }

  double upper(int i) {
    return errors[i] == 0 ? values[i] : Math.nextUp(values[i] + errors[i]);
  }

  boolean isFinite() {
    for (int i = 0; i < values.length; i++) {
      if (!Double.isFinite(lower(i)) || !Double.isFinite(upper(i))) {
        return false;
      }
    }
    return true;
  }
}
