package org.hexagondiff;

/** The arithmetic in which a proof takes the networks to run. */
public enum Arithmetic {
  /** Real numbers, with only the rounding that a model spells out. */
  REAL,
  /** Real numbers, and also float32 with any order of summation. */
  FLOAT32
}
