package org.hexagondiff.vnnlib;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.math.BigDecimal;
import java.math.MathContext;
import org.hexagondiff.graph.Refusal;
import org.jspecify.annotations.Nullable;

/** Exact decimals: from text, and to the doubles on either side. */
final class Decimals {
  /** The most digits that always fit a {@code long}. */
  static final int SHORT_DIGITS = 18;

  /** Ten to this power is the last that a double holds exactly. */
  private static final int EXACT_POWER = 22;

  private static final long[] FIVES = new long[EXACT_POWER + 1];
  private static final long LEADING_BIT = 1L << 52;

  static {
    FIVES[0] = 1;
    for (int i = 1; i < FIVES.length; i++) {
      FIVES[i] = 5 * FIVES[i - 1];
    }
  }

  private Decimals() {}

  /** Returns the number that the bytes spell, or null if they spell none. */
  static @Nullable BigDecimal parse(byte[] text, int length, int line) {
    int at = text[0] == '-' || text[0] == '+' ? 1 : 0;
    int start = at;
    int point = -1;
    int significant = 0;
    long unscaled = 0;
    for (; at < length; at++) {
      int c = text[at];
      if (c >= '0' && c <= '9') {
        unscaled = 10 * unscaled + (c - '0');
        significant += significant > 0 || c != '0' ? 1 : 0;
      } else if (c == '.' && point < 0) {
        point = at;
      } else {
        break;
      }
    }
    if (at - start == (point < 0 ? 0 : 1)) {
      return null;
    }
    int scale = point < 0 ? 0 : at - point - 1;
    if (at < length) {
      String suffix = new String(text, at, length - at, ISO_8859_1);
      boolean negative = suffix.startsWith("-", 1);
      int exponent = natural(suffix, negative || suffix.startsWith("+", 1) ? 2 : 1);
      if (exponent < 0 || (text[at] != 'e' && text[at] != 'E')) {
        return null;
      }
      scale += negative ? exponent : -exponent;
    }
    if (significant <= SHORT_DIGITS) {
      return checked(BigDecimal.valueOf(text[0] == '-' ? -unscaled : unscaled, scale), line);
    }
    BigDecimal digits = new BigDecimal(new String(text, 0, at, ISO_8859_1));
    return checked(digits.scaleByPowerOfTen(digits.scale() - scale), line);
  }

  /** Returns the digits from {@code start} on as a number capped at 10^9, or -1 for other text. */
  static int natural(String text, int start) {
    long value = start < text.length() ? 0 : -1;
    for (int i = start; i < text.length(); i++) {
      int digit = text.charAt(i) - '0';
      if (digit < 0 || digit > 9) {
        return -1;
      }
      value = Math.min(10 * value + digit, 1_000_000_000);
    }
    return (int) value;
  }

  /** Returns the value, provided that it is within the limits on numbers. */
  static BigDecimal checked(BigDecimal value, int line) {
    if (value.signum() == 0) {
      return BigDecimal.ZERO;
    }
    int exponent = value.precision() - value.scale() - 1;
    if (exponent < Limits.MIN_EXPONENT || exponent > Limits.MAX_EXPONENT) {
      throw past(line, "exponents from " + Limits.MIN_EXPONENT + " to " + Limits.MAX_EXPONENT);
    }
    if (value.precision() <= Limits.DIGITS) {
      return value;
    }
    BigDecimal shorter = value.round(new MathContext(Limits.DIGITS));
    if (shorter.compareTo(value) != 0) {
      throw past(line, Limits.DIGITS + " digits");
    }
    return shorter;
  }

  private static Refusal past(int line, String limit) {
    return Lexer.refusal(line, "a number, written or computed, is past the limit of " + limit);
  }

  /**
   * The nearest doubles on either side of a number; both are the number if it is a double.
   *
   * @param below negative infinity if the number is below every double
   * @param above positive infinity if the number is above every double
   */
  record Bracket(double below, double above) {}

  /** Brackets {@code numerator / denominator}, whose denominator is positive. */
  static Bracket bracket(BigDecimal numerator, BigDecimal denominator) {
    if (numerator.signum() == 0) {
      return new Bracket(0, 0);
    }
    int scale = numerator.scale();
    if (denominator.compareTo(BigDecimal.ONE) == 0
        && numerator.precision() <= SHORT_DIGITS
        && scale >= 0
        && scale <= EXACT_POWER) {
      Bracket quick = bracketShort(numerator.scaleByPowerOfTen(scale).longValue(), scale);
      if (quick != null) {
        return quick;
      }
    }
    double near = numerator.divide(denominator, MathContext.DECIMAL128).doubleValue();
    near = Math.max(-Double.MAX_VALUE, Math.min(near, Double.MAX_VALUE));
    // The estimate is one of the two neighbours, and an exact product says which.
    int side = new BigDecimal(near).multiply(denominator).compareTo(numerator);
    return new Bracket(side > 0 ? Math.nextDown(near) : near, side < 0 ? Math.nextUp(near) : near);
  }

  /**
   * Brackets {@code unscaled / 10^scale} in long arithmetic, which a cold JVM runs far sooner than
   * BigInteger. An estimate {@code k * 2^e} is off by {@code (unscaled * 2^(-e - scale) - k *
   * 5^scale) / 5^scale} units. That is at most a few, so the products may wrap.
   */
  private static @Nullable Bracket bracketShort(long unscaled, int scale) {
    long size = Math.abs(unscaled);
    long five = FIVES[scale];
    double estimate = (double) size / (double) five / (double) (1L << scale);
    long bits = Double.doubleToRawLongBits(estimate);
    int shift = 52 - Math.getExponent(estimate) - scale;
    if (shift < 0) {
      return null;
    }
    long k = (bits & (LEADING_BIT - 1)) | LEADING_BIT;
    long excess = (shift < Long.SIZE ? size << shift : 0) - k * five;
    long units = Math.floorDiv(excess, five);
    if (k + units < LEADING_BIT || k + units >= 2 * LEADING_BIT) {
      return null;
    }
    double below = Double.longBitsToDouble(bits + units);
    double above = units * five == excess ? below : Math.nextUp(below);
    return unscaled > 0 ? new Bracket(below, above) : new Bracket(-above, -below);
  }
}
