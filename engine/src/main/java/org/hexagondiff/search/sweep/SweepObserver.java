package org.hexagondiff.search.sweep;

import java.util.List;

/** Hears of each step of a sweep, so that tests can follow a known counterexample. */
public interface SweepObserver {
  /** A range's segments were bounded, and {@code rest} is what stays open of it. */
  default void swept(
      SweepPlan plan, SegmentRange range, List<Sweeper.Seen> segments, List<SegmentRange> rest) {}
}
