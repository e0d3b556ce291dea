package org.hexagondiff;

import java.time.Duration;
import java.util.List;
import org.hexagondiff.search.schedule.Quota;
import org.jspecify.annotations.Nullable;

/** How far a pair is apart on several regions, as one result for them all. */
final class Extent implements Survey.Listener {
  private static final double GAP = Question.HowFar.DEFAULT_GAP;

  private @Nullable Result joined;
  private int furthest;
  private int answered;

  /**
   * @param result it has a bound only if every region has
   * @param furthest the region in which the largest difference was found
   */
  record Measure(Result result, int furthest) {}

  private Extent() {}

  /**
   * The regions share the options' timeout. Each also takes some time that cannot be cut, so those
   * that are not reached before {@code deadline} is over are left out.
   */
  static Measure of(
      NetworkPair pair, List<Region> regions, Norm norm, Options options, Quota deadline) {
    Quota clock = options.startQuota();
    int count = regions.size();
    long atOnce = Math.min(Math.min(options.threads, count), pair.callsAtOnce());
    Options each = options.withTimeout(Duration.ofNanos(clock.nanos() / count * atOnce));
    Extent extent = new Extent();
    Survey.run(
        pair,
        new Question.HowFar(norm, GAP),
        regions,
        count > 1 ? each.withCancellation(new Cancellation(deadline)) : each,
        extent);
    Result known =
        extent.joined == null
            ? pair.bound(regions.get(0), norm, GAP, options.withTimeout(Duration.ZERO))
            : extent.joined;
    boolean all = Math.max(1, extent.answered) == count;
    Result result =
        all ? known : known.stopped(deadline.remaining() > 0 ? Reason.CANCELLED : Reason.TIMEOUT);
    result.join(List.of(known), all, GAP, clock.seconds());
    return new Measure(result, extent.furthest);
  }

  @Override
  public void answered(int index, RegionResult answer) {
    Result next = answer.result();
    Result before = joined == null ? next : joined;
    if (next.found().orElse(-1) > before.found().orElse(-1)) {
      furthest = index;
    }
    // The verdict and the notes are those of the one that leads.
    boolean leads =
        next.verdict() == before.verdict()
            ? furthest == index
            : before.verdict() == Verdict.EQUIVALENT;
    Result lead = leads ? next : before;
    lead.join(List.of(before, next), true, GAP, 0);
    joined = lead;
    answered++;
  }
}
