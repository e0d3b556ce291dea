package org.hexagondiff.kernel.linearize;

import org.hexagondiff.kernel.simd.Width;

/**
 * What is known of a derivative over each slot's two ranges and all between them: {@code least <=
 * f'(z) <= most} and {@code below <= f'(z) - trend * z <= above}. Padded to whole vectors.
 */
public record Slopes(
    double[] least, double[] most, double[] trend, double[] below, double[] above) {
  public static Slopes of(int slots) {
    int length = Width.padded(slots);
    return new Slopes(
        new double[length],
        new double[length],
        new double[length],
        new double[length],
        new double[length]);
  }

  /** States only the range of a slot's derivative, with no trend. */
  public void setRange(int slot, double lower, double upper) {
    least[slot] = lower;
    most[slot] = upper;
    trend[slot] = 0;
    below[slot] = lower;
    above[slot] = upper;
  }
}
