package org.hexagondiff.kernel.linearize;

import org.hexagondiff.kernel.simd.Width;

/** Ranges of {@code z = gain * x} with tanh at their ends, padded to whole vectors. */
public record TanhSamples(
    double gain, double[] lower, double[] upper, double[] atLower, double[] atUpper) {
  public static TanhSamples of(double gain, int slots) {
    int length = Width.padded(slots);
    return new TanhSamples(
        gain, new double[length], new double[length], new double[length], new double[length]);
  }
}
