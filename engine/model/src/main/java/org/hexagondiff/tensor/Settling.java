package org.hexagondiff.tensor;

import org.hexagondiff.graph.MemoryBudget;

/**
 * Functions that jump, applied to constants: roundings, comparisons and casts. They read a float32
 * constant as a runtime holds it, so that a weight near a tie gets the runtime's code.
 */
public final class Settling {
  /** A function of the value at an index, which never falls or never rises. */
  public interface Stair {
    double of(int index, double value);
  }

  private Settling() {}

  /** The result drifts without limit if a runtime's roundings may take a value across a jump. */
  public static Constant apply(MemoryBudget budget, Constant x, ElementType type, Stair stair) {
    double[] values = budget.doubles(x.size());
    double drift = 0;
    for (int j = 0; j < values.length; j++) {
      double held = x.held(j);
      double doubt = x.doubt(j);
      values[j] = stair.of(j, held) + 0.0;
      if (!(doubt < Double.POSITIVE_INFINITY) && Double.isFinite(held)) {
        drift = Double.POSITIVE_INFINITY;
      } else if (doubt > 0 && Double.isFinite(held)) {
        double spread = Math.abs(stair.of(j, held + doubt) - stair.of(j, held - doubt));
        drift =
            Math.max(
                drift,
                type.isFloating() ? Constant.share(spread, values[j]) : Constant.share(spread, 0));
      }
    }
    return new Constant(type, x.shape(), values).drifting(drift);
  }
}
