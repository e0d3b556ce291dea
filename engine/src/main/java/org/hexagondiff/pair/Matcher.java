package org.hexagondiff.pair;

import org.hexagondiff.graph.Graph;

/**
 * Builds the differential network of two graphs. Sharing is exact. Pairing is a guess, which
 * decides how tight the bounds are but never whether they hold. The result is deterministic.
 */
public final class Matcher {
  private Matcher() {}

  /**
   * Shares every tensor that both graphs compute identically, and pairs the neurons after those.
   */
  public static Pair match(Graph first, Graph second) {
    return match(first, second, true);
  }

  /** Shares only the input, for arithmetic in which equal layers may round differently. */
  public static Pair matchUnshared(Graph first, Graph second) {
    return match(first, second, false);
  }

  private static Pair match(Graph first, Graph second, boolean sharing) {
    if (first.inputSize() != second.inputSize()) {
      throw new IllegalArgumentException("the inputs differ in size");
    }
    Union union = new Union(first, second, sharing);
    TwinOrder schedule = new TwinOrder(union);
    if (Lookalikes.are(first, second)) {
      Lookalikes.pairInPlace(union, schedule);
    } else {
      LayerPairing.pair(union, schedule);
    }
    return schedule.toPair();
  }
}
