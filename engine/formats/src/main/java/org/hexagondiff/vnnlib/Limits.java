package org.hexagondiff.vnnlib;

/** What a file may hold. Together these keep reading within a 256 MB heap. */
final class Limits {
  /** Of the file, and of its text once unpacked. */
  static final int MEBIBYTES = 128;

  static final long BYTES = (long) MEBIBYTES << 20;
  static final int WORD_LENGTH = 1_000;
  static final int NESTING = 1_000;

  /** Of one input or output tensor. */
  static final int ELEMENTS = 300_000;

  static final int RANK = 32;

  /** Variables in comparisons, connectives, and numbers too long for a {@code long}. */
  static final int TERMS = 750_000;

  /** Of coefficients, while nested arithmetic is multiplied out. */
  static final int MULTIPLICATIONS = 10_000_000;

  static final int BOXES = 100_000;

  /** Boxes times inputs. */
  static final int INTERVALS = 1_000_000;

  static final int DIGITS = 200;
  static final int MIN_EXPONENT = -400;
  static final int MAX_EXPONENT = 300;

  private Limits() {}
}
