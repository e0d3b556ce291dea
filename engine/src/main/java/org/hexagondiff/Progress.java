package org.hexagondiff;

import java.util.List;
import java.util.OptionalDouble;
import org.hexagondiff.search.schedule.Quota;

/**
 * The state of a running call.
 *
 * @param seconds the time since the call began
 * @param subproblems how many have been bounded
 * @param open how many still wait
 * @param bound the proven limit of the difference so far, if there is one
 * @param found the largest difference seen so far, if any input was tried
 */
public record Progress(
    double seconds, long subproblems, long open, OptionalDouble bound, OptionalDouble found) {
  static Progress of(Quota quota, long subproblems, long open, double bound, double found) {
    return new Progress(
        quota.seconds(), subproblems, open, Result.ifFinite(bound), Result.ifFinite(found));
  }

  /** With the searches on other runtimes. There is a bound only if these are all. */
  Progress after(List<Progress> others, boolean all, double elapsed) {
    long bounded = subproblems;
    long waiting = open;
    Difference both = new Difference("", found, all ? bound : OptionalDouble.empty());
    for (Progress other : others) {
      bounded += other.subproblems;
      waiting += other.open;
      both = both.or(new Difference("", other.found, other.bound));
    }
    return new Progress(elapsed, bounded, waiting, both.bound(), both.found());
  }
}
