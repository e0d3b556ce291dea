package org.hexagondiff.diff;

import java.util.Arrays;

/** The constants that add up to the shift of a {@link Row}. It is reused. */
final class Shifts {
  /** A larger constant is a mask or a limit, and nothing else is taken to be folded into it. */
  private static final double ABSORBING = 1024;

  double sum;

  /** The sum of the sizes of all that went into it, which may cancel. */
  double magnitude;

  /** The share of that from terms that are no longer parts of their own. */
  private double lost;

  private double[] parts = new double[8];
  private int count;

  void clear() {
    sum = 0;
    magnitude = 0;
    lost = 0;
    count = 0;
  }

  /** Returns whether the sum did not round. */
  boolean add(double part) {
    if (count == parts.length) {
      parts = Arrays.copyOf(parts, 2 * count);
    }
    parts[count++] = part;
    magnitude += Math.abs(part);
    double before = sum;
    sum += part;
    return before == 0 || (sum - before == part && sum - part == before);
  }

  void addLost(double size) {
    lost += size;
    magnitude += size;
  }

  /**
   * Leaves out of both the parts that they share, since a large one would hide any change in the
   * rest. Returns whether there were any.
   */
  boolean dropShared(Shifts other, double tolerance) {
    double least = count == other.count ? 0 : ABSORBING;
    if (magnitude <= least || Arrays.equals(parts, 0, count, other.parts, 0, other.count)) {
      return false;
    }
    Arrays.sort(parts, 0, count);
    Arrays.sort(other.parts, 0, other.count);
    boolean dropped = false;
    for (int i = 0, j = 0; i < count && j < other.count; ) {
      double size = Math.abs(parts[i]);
      if (size > least && Math.abs(parts[i] - other.parts[j]) <= tolerance * size) {
        parts[i++] = 0;
        other.parts[j++] = 0;
        dropped = true;
      } else if (parts[i] < other.parts[j]) {
        i++;
      } else {
        j++;
      }
    }
    addAnew();
    other.addAnew();
    return dropped;
  }

  private void addAnew() {
    int all = count;
    double kept = lost;
    clear();
    addLost(kept);
    for (int k = 0; k < all; k++) {
      add(parts[k]);
    }
  }
}
