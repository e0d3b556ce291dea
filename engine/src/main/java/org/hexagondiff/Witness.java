package org.hexagondiff;

/** An input of the region, with what both networks return for it. All tensors are flattened. */
public final class Witness {
  private final double[] input;
  private final double[] first;
  private final double[] second;

  Witness(double[] input, double[] first, double[] second) {
    this.input = input;
    this.first = first;
    this.second = second;
  }

  /** Returns the input. Each value is a float32 wherever the region holds one. */
  public double[] input() {
    return input.clone();
  }

  /** Returns the first network's output. */
  public double[] first() {
    return first.clone();
  }

  /** Returns the second network's output. */
  public double[] second() {
    return second.clone();
  }
}
