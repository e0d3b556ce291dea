package org.hexagondiff.search.sweep;

import java.math.BigDecimal;
import java.math.RoundingMode;
import org.hexagondiff.graph.RoundingRule;
import org.jspecify.annotations.Nullable;

/**
 * The level that one neuron of a quantiser gives an exact number.
 *
 * @param rule null for the nearest level, with ties to even
 */
record Levelling(double step, RoundingRule.@Nullable OfFloat rule) {
  /** The level of a fraction whose divisor is positive. */
  BigDecimal of(BigDecimal numerator, BigDecimal divisor) {
    BigDecimal level =
        numerator.divide(new BigDecimal(step).multiply(divisor), 0, RoundingMode.HALF_EVEN);
    if (rule == null || level.abs().compareTo(Segments.HIGHEST_LEVEL) > 0) {
      return level;
    }
    int found = level.intValue();
    while (!isAbove(found - 1, numerator, divisor)) {
      found--;
    }
    while (isAbove(found, numerator, divisor)) {
      found++;
    }
    return BigDecimal.valueOf(found);
  }

  private boolean isAbove(int level, BigDecimal numerator, BigDecimal divisor) {
    Edge edge = above(level);
    int side = numerator.compareTo(new BigDecimal(edge.at).multiply(divisor));
    return side > 0 || (side == 0 && edge.goesUp);
  }

  /**
   * Where a level ends.
   *
   * @param goesUp whether that very number has a higher level
   */
  record Edge(double at, boolean goesUp) {}

  /** Exact for a float32 step, and a level up to {@link Segments#HIGHEST_LEVEL}. */
  Edge above(int level) {
    if (rule == null) {
      return new Edge((level + 0.5) * step, level % 2 != 0);
    }
    // A bisection over all float32s, by their places in order.
    long low = -Float.floatToIntBits(Float.MAX_VALUE);
    long high = -low;
    while (high - low > 1) {
      long middle = (low + high) / 2;
      if (rule.level().of(at(middle), step) > level) {
        high = middle;
      } else {
        low = middle;
      }
    }
    double between = 0.5 * at(low) + 0.5 * at(high);
    return new Edge(between, (float) between == at(high));
  }

  private static float at(long place) {
    return Math.copySign(Float.intBitsToFloat((int) Math.abs(place)), (float) place);
  }
}
