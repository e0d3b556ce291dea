package org.hexagondiff.lowering.litert;

import java.util.OptionalInt;
import org.hexagondiff.tensor.Constant;
import org.hexagondiff.tensor.ElementType;
import org.hexagondiff.tensor.Grid;

/** How a tensor's integers stand for the numbers {@code (code - zero) * scale}. */
public record Codes(ElementType type, float scale, int zero) {
  public Grid grid() {
    return new Grid(type, Constant.scalar(scale), Constant.scalar(zero));
  }

  long leastLevel() {
    return (long) type.least - zero;
  }

  long greatestLevel() {
    return (long) type.greatest - zero;
  }

  /** The largest size of a level. */
  double reach() {
    return (double) Math.max(-leastLevel(), greatestLevel());
  }

  long saturated(long level) {
    return Math.max(leastLevel(), Math.min(greatestLevel(), level));
  }

  /** The power of two that kernels take the scale for, if it is near enough to one. */
  OptionalInt nearPower() {
    double log = Math.log(scale) / Math.log(2);
    return Math.abs(log - Math.rint(log)) < 1e-3
        ? OptionalInt.of((int) Math.rint(log))
        : OptionalInt.empty();
  }

  /** XNNPACK has no kernels for these, so LiteRT's own run in its place. */
  boolean isWide() {
    return type.bits() > Byte.SIZE;
  }
}
