package org.hexagondiff.kernel;

/** Ranges of {@code z = gain * x} with tanh at their ends, padded to whole vectors. */
public record Samples(
    double gain, double[] lower, double[] upper, double[] atLower, double[] atUpper) {
  public static Samples of(double gain, int slots) {
    int length = Width.padded(slots);
    return new Samples(
        gain, new double[length], new double[length], new double[length], new double[length]);
  }
}
