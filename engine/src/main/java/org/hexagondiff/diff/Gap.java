package org.hexagondiff.diff;

import java.util.Locale;

/** How far some numbers of the second model are from the first's. */
final class Gap {
  /** What a few roundings to float32 move a number by, relative. */
  static final double FLOAT32 = 0x1p-20;

  /** Rounding to int8 moves a weight by less than this share of the largest. */
  private static final double SLIGHT = 0.02;

  final double tolerance;

  /** How many pairs are not both zero, and how many are further apart than the tolerance. */
  long count;

  long changed;

  /** The largest relative difference among those within the tolerance. */
  double deviation;

  /** The changed pair that is furthest apart. */
  double first;

  double second;
  double largest;
  private double scale;

  Gap(double tolerance) {
    this.tolerance = tolerance;
  }

  boolean add(double a, double b) {
    return add(a, b, Math.abs(a));
  }

  /** Compares relative to a size, and returns whether this is the largest change so far. */
  boolean add(double a, double b, double size) {
    count += a != 0 || b != 0 ? 1 : 0;
    scale = size > scale ? size : scale;
    if (a == b) {
      return false;
    }
    double apart = Math.abs(a - b);
    // Float32 has fewer digits below its least normal number.
    double floor = size > Float.MIN_NORMAL ? size : Float.MIN_NORMAL;
    if (apart <= tolerance * floor && apart < Double.POSITIVE_INFINITY && !areIds(a, b)) {
      if (apart >= deviation * floor) {
        deviation = Math.max(apart / floor, Double.MIN_VALUE);
      }
      return false;
    }
    if (changed++ > 0 && !(apart > largest)) {
      return false;
    }
    first = a;
    second = b;
    largest = apart;
    return true;
  }

  /** Whole numbers may be labels or ids, which have no neighbours. */
  private static boolean areIds(double a, double b) {
    return a == Math.rint(a) && b == Math.rint(b) && Math.abs(a) < 0x1p53;
  }

  /** Whether the change is too small to come from permuted or rescaled neurons. */
  boolean isSlight() {
    return largest <= SLIGHT * scale;
  }

  String furthest() {
    return text(first) + " becomes " + text(second);
  }

  static String text(double number) {
    return number == (long) number && Math.abs(number) < 1e12
        ? Long.toString((long) number)
        : Float.toString((float) number).toLowerCase(Locale.ROOT);
  }
}
