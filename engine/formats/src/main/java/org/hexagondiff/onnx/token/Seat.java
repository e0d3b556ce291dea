package org.hexagondiff.onnx.token;

import org.hexagondiff.onnx.operator.choice.TopK;
import org.jspecify.annotations.Nullable;

/**
 * A token that may be on an axis. It is there if its rank is at least {@code from} and below {@code
 * to}, and its place is then its rank plus {@code shift}. Without a ranking its rank is 0.
 */
record Seat(Seat.@Nullable Ranking ranking, int member, int from, int to, int shift) {
  /**
   * @param tensor holds each member's rank
   * @param limit no rank reaches it
   * @param sorted whether the model promises the order
   */
  record Ranking(int tensor, int limit, boolean sorted) {}

  static Seat fixed(int place) {
    return new Seat(null, 0, 0, 1, place);
  }

  boolean isFixed() {
    return ranking == null;
  }

  boolean isAlwaysThere() {
    return ranking == null || (from == 0 && to >= ranking.limit());
  }

  Seat moved(int by) {
    return new Seat(ranking, member, from, to, shift + by);
  }

  /** The seat on a slice of the axis, or null if it can never be there. */
  @Nullable Seat within(int start, int length) {
    int first = Math.max(from, start - shift);
    int last = Math.min(to, start + length - shift);
    if (first >= last) {
      return null;
    }
    if (ranking != null && !ranking.sorted() && (first != from || last != to)) {
      throw TopK.unsorted();
    }
    return new Seat(ranking, member, first, last, shift - start);
  }
}
