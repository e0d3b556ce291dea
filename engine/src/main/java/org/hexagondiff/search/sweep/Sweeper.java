package org.hexagondiff.search.sweep;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.hexagondiff.eval.QuantisedEvaluator;
import org.hexagondiff.search.attack.Attack;
import org.hexagondiff.search.property.Span;
import org.hexagondiff.search.schedule.Supervisor;
import org.hexagondiff.search.schedule.WorkerPool;
import org.jspecify.annotations.Nullable;

/**
 * Solves ranges on one thread. It computes the quantised network once on each segment, bounds the
 * other over the whole range, and halves what that leaves open.
 */
final class Sweeper implements WorkerPool.Worker<SegmentRange> {
  /** A sweep with full ranges may never end, so each pays for this many evaluations anywhere. */
  private static final int ROAMING = 16;

  private static final Comparator<Seen> BY_DISTANCE = Comparator.comparingDouble(Seen::distance);

  private final SweepPlan plan;
  private final Sweep sweep;
  private final SweepObserver observer;
  private final Supervisor supervisor;
  private final @Nullable QuantisedEvaluator first;
  private final @Nullable QuantisedEvaluator second;
  private final List<Segments.Cursor> firstCursors;
  private final List<Segments.Cursor> secondCursors;
  private final @Nullable SmoothSide smooth;
  private final @Nullable Attack attack;

  /** A segment with the limits on both networks' ends, within one range. */
  record Seen(Segment segment, Span.Ends first, Span.Ends second, double distance) {}

  Sweeper(
      Sweep sweep,
      SweepMemory memory,
      Supervisor supervisor,
      boolean attacks,
      SweepObserver observer,
      long seed) {
    this.sweep = sweep;
    this.observer = observer;
    plan = sweep.plan;
    this.supervisor = supervisor;
    memory.serve(supervisor::stopped);
    first = memory.first;
    second = memory.second;
    firstCursors = cursors(plan.first());
    secondCursors = cursors(plan.second());
    smooth = memory.smooth;
    attack = attacks ? memory.attack : null;
    if (attack != null) {
      attack.begin(plan.sought(), sweep.findings, seed, supervisor::stopped);
    }
  }

  private List<Segments.Cursor> cursors(SweepPlan.Side side) {
    return side.quantisers() == null
        ? List.of()
        : side.quantisers().members().stream().map(q -> plan.segments().new Cursor(q)).toList();
  }

  @Override
  public List<SegmentRange> solve(SegmentRange range) {
    if (!supervisor.admit()) {
      return List.of(range);
    }
    if (attack != null && !sweep.brief && range.segments().size() == Sweep.LONGEST) {
      attack.search(ROAMING);
      attack.settle();
    }
    if (smooth != null) {
      smooth.pass(plan, range);
    }
    List<Seen> all = new ArrayList<>();
    for (Segment segment : range.segments()) {
      if (supervisor.stopped()) {
        return List.of(range);
      }
      all.add(see(segment, range));
    }
    List<Seen> open = new ArrayList<>();
    List<Seen> closed = new ArrayList<>();
    for (Seen seen : all) {
      (isOpen(seen) ? open : closed).add(seen);
    }
    Seen worst = Collections.max(open.isEmpty() ? all : open, BY_DISTANCE);
    if (!open.isEmpty() || Double.isNaN(sweep.findings.found())) {
      probe(worst.segment(), range);
    }
    if (supervisor.stopped()) {
      return List.of(range);
    }
    // A larger difference found closes more.
    open.removeIf(seen -> !isOpen(seen) && closed.add(seen));
    if (!closed.isEmpty()) {
      double distance = Collections.max(closed, BY_DISTANCE).distance();
      sweep.close(distance, outputBounds(closed, range), true);
    }
    supervisor.bounded();
    List<SegmentRange> rest = open.isEmpty() ? List.of() : halves(open, range);
    observer.swept(plan, range, all, rest);
    return rest;
  }

  private boolean isOpen(Seen seen) {
    return sweep.isOpen(seen.distance(), seen.first().read(), seen.second().read());
  }

  private Seen see(Segment segment, SegmentRange range) {
    Span.Ends moving =
        smooth == null ? null : smooth.within(start(segment, range), end(segment, range));
    if (segment.first == null && segment.second == null) {
      segment.first = compute(plan.first(), first, firstCursors, segment);
      segment.second = compute(plan.second(), second, secondCursors, segment);
    }
    Span.Ends x = Objects.requireNonNull(segment.first == null ? moving : segment.first);
    Span.Ends y = Objects.requireNonNull(segment.second == null ? moving : segment.second);
    double distance =
        x.outputs()
            .distance(
                y.outputs(), plan.sought().violation().metric(), plan.sought().violation().rtol());
    return new Seen(segment, x, y, Math.min(distance, range.bound()));
  }

  private Span.@Nullable Ends compute(
      SweepPlan.Side side,
      @Nullable QuantisedEvaluator evaluator,
      List<Segments.Cursor> cursors,
      Segment segment) {
    if (evaluator == null) {
      return null;
    }
    for (Segments.Cursor cursor : cursors) {
      evaluator.give(cursor.tensor, cursor.at(segment.number));
    }
    evaluator.run();
    Span outputs = Span.of(evaluator.enclosure(side.graph().output()));
    boolean same = side.read() == side.graph().output();
    return new Span.Ends(outputs, same ? outputs : Span.of(evaluator.enclosure(side.read())));
  }

  private void probe(Segment segment, SegmentRange range) {
    if (attack != null) {
      attack.probe(plan.point(0.5 * start(segment, range) + 0.5 * end(segment, range)));
      attack.settle();
    }
  }

  private List<SegmentRange> halves(List<Seen> open, SegmentRange range) {
    if (open.size() > 1) {
      int half = open.size() / 2;
      return List.of(
          narrowed(open.subList(0, half), range), narrowed(open.subList(half, open.size()), range));
    }
    SegmentRange rest = narrowed(open, range);
    Segment segment = open.get(0).segment();
    double middle = (float) (0.5 * rest.from() + 0.5 * rest.to());
    boolean halvable = rest.from() < middle && middle < rest.to();
    if (smooth != null && !halvable && range.segments().size() > 1) {
      return List.of(rest);
    }
    if (smooth == null
        || !halvable
        || segment.abandoned
        || smooth.within(range.from(), range.to()).read().isTight()) {
      segment.abandoned = true;
      sweep.close(rest.bound(), rest.outputBounds(), false);
      return List.of();
    }
    return List.of(
        new SegmentRange(rest.segments(), rest.from(), middle, rest.bound(), rest.outputBounds()),
        new SegmentRange(rest.segments(), middle, rest.to(), rest.bound(), rest.outputBounds()));
  }

  private SegmentRange narrowed(List<Seen> open, SegmentRange range) {
    return new SegmentRange(
        open.stream().map(Seen::segment).toList(),
        start(open.get(0).segment(), range),
        end(open.get(open.size() - 1).segment(), range),
        open.stream().mapToDouble(Seen::distance).max().orElseThrow(),
        outputBounds(open, range));
  }

  private double[] outputBounds(List<Seen> segments, SegmentRange range) {
    double[] bounds = new double[range.outputBounds().length];
    for (Seen seen : segments) {
      for (int j = 0; j < bounds.length; j++) {
        double apart =
            seen.first()
                .outputs()
                .apart(seen.second().outputs(), j, plan.sought().violation().rtol());
        bounds[j] = Math.max(bounds[j], Math.min(apart, range.outputBounds()[j]));
      }
    }
    return bounds;
  }

  private double start(Segment segment, SegmentRange range) {
    return Math.max(range.from(), plan.segments().start(segment.number));
  }

  private double end(Segment segment, SegmentRange range) {
    return Math.min(range.to(), plan.segments().end(segment.number));
  }
}
