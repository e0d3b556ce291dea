package org.hexagondiff.search;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decisions from the newest back, so that subproblems share those that they have in common. */
final class Trail {
  static final Trail EMPTY = new Trail(null, null);

  private final @Nullable Decision newest;
  private final @Nullable Trail earlier;
  private final Trail halvings;
  private final int length;

  private Trail(@Nullable Decision newest, @Nullable Trail earlier) {
    this.newest = newest;
    this.earlier = earlier;
    length = earlier == null ? 0 : earlier.length + 1;
    halvings =
        earlier == null
                || (earlier.halvings.length == earlier.length && newest instanceof Decision.HalfBox)
            ? this
            : earlier.halvings;
  }

  Trail then(Decision decision) {
    return new Trail(decision, this);
  }

  int length() {
    return length;
  }

  /** Its longest beginning that only halves the box. */
  Trail halvings() {
    return halvings;
  }

  /** The decisions from the oldest on. */
  List<Decision> toList() {
    List<Decision> decisions = new ArrayList<>();
    for (Trail trail = this; trail != null && trail.newest != null; trail = trail.earlier) {
      decisions.add(trail.newest);
    }
    Collections.reverse(decisions);
    return decisions;
  }
}
