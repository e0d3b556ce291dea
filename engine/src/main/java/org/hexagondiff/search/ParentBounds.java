package org.hexagondiff.search;

import org.hexagondiff.bound.optimise.Tuning;
import org.hexagondiff.bound.stage.Snapshot;
import org.hexagondiff.search.property.Goal;
import org.jspecify.annotations.Nullable;

/**
 * What was proved of a larger subproblem, which saves a part of it from starting at the root.
 *
 * @param open the goal's atoms that still matter
 * @param bounds the bound on each of those
 * @param tuning where the optimiser left the atom that is pursued
 */
@SuppressWarnings("ArrayRecordComponent")
record ParentBounds(
    Goal goal, Snapshot gbounds, int[] open, double[] bounds, @Nullable Tuning tuning) {
  long bytes() {
    return gbounds.bytes() + 12L * open.length + (tuning == null ? 0 : tuning.bytes());
  }
}
