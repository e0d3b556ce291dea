package org.hexagondiff.search.sweep;

import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.hexagondiff.query.Violation;
import org.hexagondiff.search.attack.Findings;
import org.hexagondiff.search.property.Criterion;
import org.hexagondiff.search.property.Span;
import org.hexagondiff.search.schedule.Frontier;
import org.hexagondiff.search.schedule.Idle;
import org.hexagondiff.search.schedule.Supervisor;
import org.hexagondiff.search.schedule.WorkerPool;

/** Goes through all the segments of a plan, and then refines the worst. Thread-safe. */
public final class Sweep {
  /** The first ranges, unless that would make them longer than {@link #LONGEST} segments. */
  private static final int RANGES = 16;

  static final int LONGEST = 256;

  final SweepPlan plan;
  final Findings findings;

  /** Whether it is expected to end before more threads or an attack could help. */
  final boolean brief;

  private final Violation violation;
  private final Criterion criterion;
  private final double gap;
  private final Frontier<SegmentRange> frontier;

  /** The limits in the ranges that are closed. */
  private final double[] closedOutputs;

  private double closed;
  private boolean abandoned;

  /** Prepares a sweep from what is known so far. Bounds that are not known are infinite. */
  public Sweep(
      SweepPlan plan,
      boolean brief,
      double gap,
      Findings findings,
      double bound,
      double[] outputBounds,
      long memoryCap) {
    this.plan = plan;
    this.brief = brief;
    this.gap = gap;
    this.findings = findings;
    violation = plan.sought().violation();
    criterion = Criterion.of(violation);
    closedOutputs = new double[outputBounds.length];
    frontier = new Frontier<>(memoryCap);
    Segments segments = plan.segments();
    int length = brief ? segments.count() : Math.min(LONGEST, (segments.count() - 1) / RANGES + 1);
    for (int from = 0; from < segments.count(); from += length) {
      int to = Math.min(from + length, segments.count());
      List<Segment> open = IntStream.range(from, to).mapToObj(Segment::new).toList();
      frontier.add(
          new SegmentRange(open, segments.start(from), segments.end(to - 1), bound, outputBounds));
    }
  }

  /** Runs with working memory from {@code idle}, which must belong to the plan's two graphs. */
  public void run(
      Supervisor supervisor, Idle<SweepMemory> idle, boolean attacks, SweepObserver observer) {
    Queue<SweepMemory> taken = new ConcurrentLinkedQueue<>();
    AtomicInteger seeds = new AtomicInteger();
    new WorkerPool<>(
            frontier,
            supervisor,
            hand -> {
              SweepMemory warm = idle.take();
              SweepMemory memory = warm != null && warm.suits(plan) ? warm : new SweepMemory(plan);
              taken.add(memory);
              int seed = seeds.getAndIncrement();
              return new Sweeper(this, memory, supervisor, attacks, observer, seed);
            })
        .run();
    for (SweepMemory memory : taken) {
      memory.rest();
      idle.put(memory);
    }
  }

  /** Whether a segment needs more work, given its limits on the distance and on what is read. */
  boolean isOpen(double distance, Span first, Span second) {
    return criterion.mayOccur(!isNear(distance), first, second);
  }

  private boolean isNear(double distance) {
    return violation instanceof Violation.Distance sought
        && distance <= findings.accepted(sought, gap);
  }

  /** Books the limits of something that gets no more work, whether or not it is proved. */
  synchronized void close(double distance, double[] outputs, boolean proved) {
    abandoned |= !proved;
    closed = Math.max(closed, distance);
    raise(closedOutputs, outputs);
  }

  private static void raise(double[] bounds, double[] others) {
    for (int j = 0; j < bounds.length; j++) {
      bounds[j] = Math.max(bounds[j], others[j]);
    }
  }

  /** The ranges that are left. */
  public int open() {
    return frontier.size();
  }

  /** Whether everything that is not left is proved. The difference found may have caught up. */
  public synchronized boolean isProved() {
    return !abandoned || isNear(closed);
  }

  /** The share of the parameter's interval on which a property is proved, or NaN. */
  public double provedShare() {
    if (violation.measures() || !isProved()) {
      return Double.NaN;
    }
    Segments segments = plan.segments();
    double whole = segments.end(segments.count() - 1) - segments.start(0);
    double left = frontier.remaining().stream().mapToDouble(each -> each.to() - each.from()).sum();
    return Math.max(0, 1 - left / whole);
  }

  /** The limit on the distance. A range is closed before it leaves the frontier. */
  public synchronized double bound() {
    return Math.max(frontier.bound(), closed);
  }

  /** The limit on each output's difference, once the sweep has run. */
  public synchronized double[] outputBounds() {
    double[] bounds = closedOutputs.clone();
    for (SegmentRange range : frontier.remaining()) {
      raise(bounds, range.outputBounds());
    }
    return bounds;
  }
}
