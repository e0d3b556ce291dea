package org.hexagondiff.search.sweep;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/**
 * An exact function of the parameter: {@code slope * t + offset}, clamped to a floor and a ceiling
 * where they are not null, and then divided by a positive divisor. An operation whose result has no
 * such form returns null.
 */
record ClampedLine(
    BigDecimal slope,
    BigDecimal offset,
    @Nullable BigDecimal floor,
    @Nullable BigDecimal ceiling,
    BigDecimal divisor) {
  static final ClampedLine PARAMETER =
      new ClampedLine(BigDecimal.ONE, BigDecimal.ZERO, null, null, BigDecimal.ONE);

  static ClampedLine constant(double value) {
    return new ClampedLine(BigDecimal.ZERO, new BigDecimal(value), null, null, BigDecimal.ONE);
  }

  /** The value before the division. */
  BigDecimal numerator(BigDecimal t) {
    BigDecimal value = slope.multiply(t).add(offset);
    value = floor == null ? value : value.max(floor);
    return ceiling == null ? value : value.min(ceiling);
  }

  ClampedLine times(double weight) {
    return weight == 1 ? this : scaled(new BigDecimal(weight), BigDecimal.ONE);
  }

  ClampedLine dividedBy(double number) {
    BigDecimal exact = new BigDecimal(number);
    return scaled(BigDecimal.valueOf(exact.signum()), exact.abs());
  }

  private ClampedLine scaled(BigDecimal factor, BigDecimal below) {
    BigDecimal low = floor == null ? null : floor.multiply(factor);
    BigDecimal high = ceiling == null ? null : ceiling.multiply(factor);
    boolean flipped = factor.signum() < 0;
    return new ClampedLine(
        slope.multiply(factor),
        offset.multiply(factor),
        flipped ? high : low,
        flipped ? low : high,
        divisor.multiply(below));
  }

  @Nullable ClampedLine plus(ClampedLine other) {
    if (divisor.compareTo(other.divisor) != 0) {
      return scaled(other.divisor, other.divisor).plus(other.scaled(divisor, divisor));
    }
    if (isLine() && other.isLine()) {
      return new ClampedLine(slope.add(other.slope), offset.add(other.offset), null, null, divisor);
    }
    return other.slope.signum() == 0
        ? raised(other.numerator(BigDecimal.ZERO))
        : slope.signum() == 0 ? other.raised(numerator(BigDecimal.ZERO)) : null;
  }

  private boolean isLine() {
    return floor == null && ceiling == null;
  }

  private ClampedLine raised(BigDecimal by) {
    return new ClampedLine(
        slope,
        offset.add(by),
        floor == null ? null : floor.add(by),
        ceiling == null ? null : ceiling.add(by),
        divisor);
  }

  /** Moves the clamps that it has to these limits, unless it is constant. Its divisor must be 1. */
  ClampedLine clampedAt(double lowest, double highest) {
    return slope.signum() == 0
        ? this
        : new ClampedLine(
            slope,
            offset,
            floor == null ? null : new BigDecimal(lowest),
            ceiling == null ? null : new BigDecimal(highest),
            divisor);
  }

  /** Whether the same line with other clamps rounds to the same levels. */
  boolean saturatesLike(ClampedLine other, Levelling levels) {
    return roundAlike(floor, other.floor, levels) && roundAlike(ceiling, other.ceiling, levels);
  }

  private boolean roundAlike(
      @Nullable BigDecimal own, @Nullable BigDecimal other, Levelling levels) {
    if (own == null || other == null) {
      return own == null && other == null;
    }
    return levels.of(own, divisor).equals(levels.of(other, divisor));
  }

  ClampedLine rectified() {
    return new ClampedLine(
        slope,
        offset,
        floor == null ? BigDecimal.ZERO : floor.max(BigDecimal.ZERO),
        ceiling == null ? null : ceiling.max(BigDecimal.ZERO),
        divisor);
  }
}
