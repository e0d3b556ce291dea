package org.hexagondiff.pair;

import java.util.function.BooleanSupplier;
import org.hexagondiff.graph.Graph;
import org.jspecify.annotations.Nullable;

/**
 * Builds the differential network of two graphs. Sharing is exact. Pairing is a guess, which
 * decides how tight the bounds are but never whether they hold. The result is deterministic.
 */
public final class Matcher {
  /** Sampling so few multiplications takes less time than loading the code that compares graphs. */
  private static final long FEW_TERMS = 1 << 17;

  private Matcher() {}

  /**
   * Shares every tensor that both graphs compute identically, and pairs the neurons after those.
   * Returns null if {@code stop} turned true, which it must then stay.
   *
   * @param shares false to share only the input, where equal layers may round differently
   */
  public static @Nullable Pair match(
      Graph first, Graph second, boolean shares, BooleanSupplier stop) {
    Union union = new Union(first, second, shares);
    TwinOrder order = new TwinOrder(union);
    if (NearCopies.are(first, second)) {
      NearCopies.pairInPlace(union, order);
    } else {
      if (Sampler.terms(union) > FEW_TERMS) {
        StructurePairing.pair(first, second, union, order, stop);
      }
      LayerPairing.pair(union, order, stop);
    }
    return stop.getAsBoolean() ? null : order.toPair();
  }
}
