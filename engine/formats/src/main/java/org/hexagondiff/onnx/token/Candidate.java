package org.hexagondiff.onnx.token;

import org.hexagondiff.onnx.operator.choice.TopK;
import org.jspecify.annotations.Nullable;

/**
 * A token that may be on an axis. It is there if its rank is at least {@code from} and below {@code
 * to}, and its place is then its rank plus {@code shift}. Without a ranking its rank is 0.
 */
record Candidate(Candidate.@Nullable Ranking ranking, int member, int from, int to, int shift) {
  /**
   * @param tensor holds each member's rank
   * @param limit no rank reaches it
   * @param sorted whether the model promises the order
   */
  record Ranking(int tensor, int limit, boolean sorted) {}

  static Candidate fixed(int place) {
    return new Candidate(null, 0, 0, 1, place);
  }

  boolean isFixed() {
    return ranking == null;
  }

  boolean isAlwaysThere() {
    return ranking == null || (from == 0 && to >= ranking.limit());
  }

  Candidate moved(int by) {
    return new Candidate(ranking, member, from, to, shift + by);
  }

  /** The candidate on a slice of the axis, or null if it can never be there. */
  @Nullable Candidate within(int start, int length) {
    int first = Math.max(from, start - shift);
    int last = Math.min(to, start + length - shift);
    if (first >= last) {
      return null;
    }
    if (ranking != null && !ranking.sorted() && (first != from || last != to)) {
      throw TopK.unsorted();
    }
    return new Candidate(ranking, member, first, last, shift - start);
  }
}
