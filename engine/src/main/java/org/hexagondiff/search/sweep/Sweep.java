package org.hexagondiff.search.sweep;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.hexagondiff.bound.Plan;
import org.hexagondiff.search.attack.Findings;
import org.hexagondiff.search.schedule.Frontier;
import org.hexagondiff.search.schedule.Supervisor;
import org.hexagondiff.search.schedule.WorkerPool;

/** Goes through all the segments of a plan, and then refines the worst. */
public final class Sweep {
  /** The first ranges, unless that would make them longer than {@link #LONGEST} segments. */
  private static final int RANGES = 16;

  static final int LONGEST = 256;

  private final SweepPlan plan;
  private final SweepState state;
  private final Frontier<SegmentRange> frontier;

  /** Prepares a sweep from what is known so far. Bounds that are not known are infinite. */
  public Sweep(
      SweepPlan plan,
      double gap,
      Findings findings,
      double bound,
      double[] outputBounds,
      long memoryCap) {
    this.plan = plan;
    state = new SweepState(plan.sought.violation(), gap, findings, outputBounds.length);
    frontier = new Frontier<>(memoryCap);
    Segments segments = plan.segments;
    int length = Math.min(LONGEST, (segments.count() - 1) / RANGES + 1);
    for (int from = 0; from < segments.count(); from += length) {
      int to = Math.min(from + length, segments.count());
      List<Segment> open = IntStream.range(from, to).mapToObj(Segment::new).toList();
      frontier.add(
          new SegmentRange(open, segments.start(from), segments.end(to - 1), bound, outputBounds));
    }
  }

  public void run(Supervisor supervisor, boolean attacks) {
    SweepPlan.Side smooth = plan.smooth();
    Plan smoothPlan = smooth == null ? null : SmoothSide.plan(smooth.graph(), smooth.read());
    AtomicInteger seeds = new AtomicInteger();
    new WorkerPool<>(
            frontier,
            supervisor,
            hand ->
                new Sweeper(plan, smoothPlan, state, supervisor, attacks, seeds.getAndIncrement()))
        .run();
  }

  /** The ranges that are left. */
  public int open() {
    return frontier.size();
  }

  /** Whether everything that is not left is proved. */
  public boolean isProved() {
    return state.isProved();
  }

  /** The share of the parameter's interval on which a property is proved, or NaN. */
  public double provedShare() {
    if (state.measures() || !state.isProved()) {
      return Double.NaN;
    }
    Segments segments = plan.segments;
    double whole = segments.end(segments.count() - 1) - segments.start(0);
    double left = frontier.remaining().stream().mapToDouble(each -> each.to() - each.from()).sum();
    return Math.max(0, 1 - left / whole);
  }

  /** The limit on the distance. A range is closed before it leaves the frontier. */
  public double bound() {
    double open = frontier.bound();
    return Math.max(open, state.bound());
  }

  /** The limit on each output's difference, once the sweep has run. */
  public double[] outputBounds() {
    double[] bounds = state.outputBounds();
    for (SegmentRange range : frontier.remaining()) {
      for (int j = 0; j < bounds.length; j++) {
        bounds[j] = Math.max(bounds[j], range.outputBounds()[j]);
      }
    }
    return bounds;
  }
}
