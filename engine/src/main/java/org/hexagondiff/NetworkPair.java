package org.hexagondiff;

import java.util.List;

/** Two networks prepared for any number of questions, from any number of threads. */
public final class NetworkPair {
  private NetworkPair() {}

  /** Matches two networks whose inputs and outputs have the same sizes. */
  public static NetworkPair prepare(Network first, Network second) {
    throw new UnsupportedOperationException("not built yet");
  }

  /** Returns how the neurons were matched. */
  public Matching matching() {
    throw new UnsupportedOperationException("not built yet");
  }

  /** Proves the property on the region, or finds a counterexample. */
  public Result verify(Region region, Property property, Options options) {
    throw new UnsupportedOperationException("not built yet");
  }

  /**
   * Proves that no input satisfies the specification as written (equivalent), or finds one that
   * does (different). It runs in float32 if the specification or the options ask for that. For a
   * query on one network, pair that network with itself.
   */
  public Result verify(Specification specification, Options options) {
    throw new UnsupportedOperationException("not built yet");
  }

  /**
   * Narrows the interval that holds the largest difference. The verdict is equivalent once the
   * bound is at most {@code 1 + gap} times the difference found, and unknown if a limit comes first.
   */
  public Result bound(Region region, Norm norm, double gap, Options options) {
    throw new UnsupportedOperationException("not built yet");
  }

  /**
   * Returns the largest difference going into each paired layer, then at the output: as proved
   * without splitting, and as seen at {@code input}.
   */
  public List<Difference> layerDifferences(Region region, double[] input) {
    throw new UnsupportedOperationException("not built yet");
  }
}
