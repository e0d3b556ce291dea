package org.hexagondiff.vnnlib;

import java.math.BigDecimal;

/** Counts what reading a file keeps and computes, so that it stops at the limits. */
final class Budget {
  private int terms;
  private int multiplications;

  void hold(int count, int line) {
    requireRoom(count, line);
    terms += count;
  }

  /** A number that does not fit a {@code long} takes about as much memory as a term. */
  void holdIfLong(BigDecimal number, int line) {
    if (number.precision() > Decimals.SHORT_DIGITS) {
      hold(1, line);
    }
  }

  void requireRoom(int count, int line) {
    if (terms + count > Limits.TERMS) {
      throw Lexer.refusal(line, "the assertions are past the limit of " + Limits.TERMS + " terms");
    }
  }

  void multiply(int count, int line) {
    multiplications += count;
    if (multiplications > Limits.MULTIPLICATIONS) {
      throw Lexer.refusal(
          line, "the arithmetic is past the limit of " + Limits.MULTIPLICATIONS + " products");
    }
  }
}
