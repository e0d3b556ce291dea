package org.hexagondiff.search;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.hexagondiff.graph.Limits;

/** Watches a run's worst open bound fall, and guesses from that whether the run would end. */
final class Forecast {
  /** The state after some subproblems. The excess falls to 0 as the proof ends. */
  private record Reading(long subproblems, int open, double excess) {}

  /** More time helps if the trend ends the run within this many doublings of its work. */
  private static final double DOUBLINGS = 7;

  /** Before there is a trend, optimisation and the first splits may still gain this factor. */
  private static final double EARLY_GAIN = 2;

  private final List<Reading> readings = new ArrayList<>();
  private volatile long due = 1;

  boolean isDue(long subproblems) {
    return subproblems >= due;
  }

  synchronized void note(long subproblems, int open, double bound, double threshold) {
    if (isDue(subproblems) && Double.isFinite(bound)) {
      readings.add(new Reading(subproblems, open, excess(bound, threshold)));
      due = 2 * subproblems;
    }
  }

  /** A distance's bound falls by factors, and that of a margin to 0 by steps. */
  private static double excess(double bound, double threshold) {
    return threshold > 0 ? Math.log(bound / threshold) : bound;
  }

  synchronized boolean converges(
      long subproblems, List<Subproblem> open, double bound, double threshold) {
    if (!Double.isFinite(bound) || open.get(0).piece().freeInputs() <= Limits.FEW_TO_HALVE) {
      return true;
    }
    double excess = excess(bound, threshold);
    for (int k = readings.size() - 1; k >= 0; k--) {
      Reading then = readings.get(k);
      if (4 * then.subproblems <= subproblems) {
        double doublings = Math.log((double) subproblems / then.subproblems) / Math.log(2);
        return open.size() < then.open || excess <= DOUBLINGS * (then.excess - excess) / doublings;
      }
    }
    return threshold <= 0 || excess <= Math.log(EARLY_GAIN);
  }

  /**
   * The share of a root's box that no open subproblem touches, or NaN if the search split neurons
   * from the start. A box that neurons were split in counts as open as a whole.
   */
  static double provedShare(List<Subproblem> open) {
    Set<DecisionList> boxes = new HashSet<>();
    double share = 1;
    for (Subproblem subproblem : open) {
      DecisionList box = subproblem.piece().path().halvings();
      if (box.length() == 0) {
        return Double.NaN;
      }
      share -= boxes.add(box) ? Math.scalb(1.0, -box.length()) : 0;
    }
    return Math.max(0, Math.min(share, Math.nextDown(1.0)));
  }
}
