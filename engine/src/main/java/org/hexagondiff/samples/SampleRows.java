package org.hexagondiff.samples;

import java.util.List;

/** Flat samples of one size. Thread safe. */
public interface SampleRows {
  int count();

  /** Returns one of them, row-major, in a new array. */
  double[] get(int sample);

  /** Samples in arrays that nothing else changes. */
  record InMemory(List<double[]> rows) implements SampleRows {
    @Override
    public int count() {
      return rows.size();
    }

    @Override
    public double[] get(int sample) {
      return rows.get(sample).clone();
    }
  }
}
