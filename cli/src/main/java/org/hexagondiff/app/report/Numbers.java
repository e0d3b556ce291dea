package org.hexagondiff.app.report;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.OptionalDouble;
import org.hexagondiff.InvalidInputException;

/** Decimal numbers in and out, in any locale, rounded so that what is printed stays true. */
public final class Numbers {
  private static final int DIGITS = 6;

  /** About 30 years: longer limits are the same in practice, and would overflow a deadline. */
  private static final double MAX_SECONDS = 1e9;

  private Numbers() {}

  /** Reads a finite decimal number exactly; {@code what} names it in the error. */
  public static BigDecimal parse(String what, String text) {
    BigDecimal value;
    try {
      value = new BigDecimal(text.strip());
    } catch (NumberFormatException e) {
      throw new InvalidInputException(
          what + " must be a number such as 0.05 or 1e-3, not '" + text + "'", e);
    }
    if (Double.isInfinite(value.doubleValue())) {
      throw new InvalidInputException(what + " is too large: " + text);
    }
    return value;
  }

  /** Returns the largest double that is not above the value. */
  public static double floor(BigDecimal value) {
    double nearest = Math.min(value.doubleValue(), Double.MAX_VALUE);
    return new BigDecimal(nearest).compareTo(value) > 0 ? Math.nextDown(nearest) : nearest;
  }

  /** Returns the smallest double that is not below the value. */
  public static double ceiling(BigDecimal value) {
    double nearest = value.doubleValue();
    return new BigDecimal(nearest).compareTo(value) < 0 ? Math.nextUp(nearest) : nearest;
  }

  /** Converts seconds to a time limit. */
  public static Duration duration(double seconds) {
    return Duration.ofNanos((long) (Math.min(seconds, MAX_SECONDS) * 1e9));
  }

  /** Writes a proven limit, rounded upward; "none" if there is none. */
  public static String up(OptionalDouble bound) {
    return bound.isPresent() ? round(bound.getAsDouble(), DIGITS, RoundingMode.CEILING) : "none";
  }

  /** Writes a difference that was seen, rounded downward; "none" if there is none. */
  public static String down(OptionalDouble found) {
    return found.isPresent() ? round(found.getAsDouble(), DIGITS, RoundingMode.FLOOR) : "none";
  }

  /** Writes the shortest decimal whose {@link #floor} is the value: a limit as it was typed. */
  public static String typed(double value) {
    for (int digits = 1; ; digits++) {
      String text = round(value, digits, RoundingMode.CEILING);
      if (floor(new BigDecimal(text)) == value) {
        return text;
      }
    }
  }

  /** Writes a value to so many significant digits. */
  public static String nearest(double value, int digits) {
    return round(value, digits, RoundingMode.HALF_EVEN);
  }

  /** Writes a share from 0 to 1 in per cent, rounded downward. */
  public static String percent(double share) {
    BigDecimal percent = new BigDecimal(share).movePointRight(2).setScale(2, RoundingMode.FLOOR);
    return percent.stripTrailingZeros().toPlainString() + "%";
  }

  /** Writes a radius that was tried, which is a short decimal; "none" if there is none. */
  public static String size(OptionalDouble size) {
    return size.isPresent() ? nearest(size.getAsDouble(), 15) : "none";
  }

  /** Writes a duration, with its unit. */
  public static String seconds(double seconds) {
    return new BigDecimal(seconds).setScale(seconds < 1 ? 3 : 1, RoundingMode.HALF_EVEN) + " s";
  }

  /** Writes a count with its noun, such as "1 box" or "2 boxes". */
  public static String count(long count, String one, String many) {
    return count + " " + (count == 1 ? one : many);
  }

  private static String round(double value, int digits, RoundingMode mode) {
    if (!Double.isFinite(value)) {
      return Double.toString(value);
    }
    BigDecimal rounded =
        new BigDecimal(value).round(new MathContext(digits, mode)).stripTrailingZeros();
    return rounded.scale() < 0 && Math.abs(value) < 1e9
        ? rounded.toPlainString()
        : rounded.toString().replace('E', 'e');
  }
}
