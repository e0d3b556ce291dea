package org.hexagondiff.search;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decisions from the newest back, so that subproblems share those that they have in common. */
final class DecisionList {
  static final DecisionList EMPTY = new DecisionList(null, null);

  private final @Nullable Decision newest;
  private final @Nullable DecisionList earlier;
  private final DecisionList halvings;
  private final int length;

  private DecisionList(@Nullable Decision newest, @Nullable DecisionList earlier) {
    this.newest = newest;
    this.earlier = earlier;
    length = earlier == null ? 0 : earlier.length + 1;
    halvings =
        earlier == null
                || (earlier.halvings.length == earlier.length && newest instanceof Decision.HalfBox)
            ? this
            : earlier.halvings;
  }

  DecisionList then(Decision decision) {
    return new DecisionList(decision, this);
  }

  int length() {
    return length;
  }

  /** Its longest beginning that only halves the box. */
  DecisionList halvings() {
    return halvings;
  }

  /** The decisions from the oldest on. */
  List<Decision> toList() {
    List<Decision> decisions = new ArrayList<>();
    for (DecisionList path = this; path != null && path.newest != null; path = path.earlier) {
      decisions.add(path.newest);
    }
    Collections.reverse(decisions);
    return decisions;
  }
}
