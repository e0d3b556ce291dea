package org.hexagondiff.bound.op;

/** How a pass ended. Objectives can be bounded only after {@link #LINEARIZED}. */
public enum Pass {
  LINEARIZED,
  /** No input meets the splits. */
  EMPTY,
  /** A value may be too large for its number format, or outside a function's domain. */
  OVERFLOW,
  STOPPED
}
