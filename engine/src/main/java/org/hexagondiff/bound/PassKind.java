package org.hexagondiff.bound;

/** What a pass is for. */
enum PassKind {
  /**
   * A box that has no parent. On a large network, the first bound counts for more than the best.
   */
  QUICK_ROOT,
  /** The same, with all the rows that help. */
  ROOT,
  CHILD,
  /** The last pass again, with gradient steps for every row. */
  OPTIMISED;

  boolean isRoot() {
    return this == QUICK_ROOT || this == ROOT;
  }
}
