package org.hexagondiff.search.sweep;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * The exact function {@code slope * t + offset} of the parameter, clamped to a floor and a ceiling
 * where they are not null. An operation whose result has no such form returns null.
 */
record Ramp(
    BigDecimal slope, BigDecimal offset, @Nullable BigDecimal floor, @Nullable BigDecimal ceiling) {
  static final Ramp PARAMETER = new Ramp(BigDecimal.ONE, BigDecimal.ZERO, null, null);

  static Ramp constant(double value) {
    return new Ramp(BigDecimal.ZERO, new BigDecimal(value), null, null);
  }

  BigDecimal at(BigDecimal t) {
    BigDecimal value = slope.multiply(t).add(offset);
    value = floor == null ? value : value.max(floor);
    return ceiling == null ? value : value.min(ceiling);
  }

  Ramp times(double weight) {
    if (weight == 1) {
      return this;
    }
    BigDecimal factor = new BigDecimal(weight);
    BigDecimal low = floor == null ? null : floor.multiply(factor);
    BigDecimal high = ceiling == null ? null : ceiling.multiply(factor);
    return new Ramp(
        slope.multiply(factor),
        offset.multiply(factor),
        weight < 0 ? high : low,
        weight < 0 ? low : high);
  }

  @Nullable Ramp plus(Ramp other) {
    if (isLine() && other.isLine()) {
      return new Ramp(slope.add(other.slope), offset.add(other.offset), null, null);
    }
    return other.slope.signum() == 0
        ? raised(other.at(BigDecimal.ZERO))
        : slope.signum() == 0 ? other.raised(at(BigDecimal.ZERO)) : null;
  }

  private boolean isLine() {
    return floor == null && ceiling == null;
  }

  private Ramp raised(BigDecimal by) {
    return new Ramp(
        slope,
        offset.add(by),
        floor == null ? null : floor.add(by),
        ceiling == null ? null : ceiling.add(by));
  }

  Ramp rectified() {
    return new Ramp(
        slope,
        offset,
        floor == null ? BigDecimal.ZERO : floor.max(BigDecimal.ZERO),
        ceiling == null ? null : ceiling.max(BigDecimal.ZERO));
  }
}
