package org.hexagondiff.search.sweep;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.hexagondiff.bound.Plan;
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

  private final SweepPlan plan;
  private final Sweep sweep;
  private final SweepObserver observer;
  private final Supervisor supervisor;
  private final @Nullable QuantisedEvaluator first;
  private final @Nullable QuantisedEvaluator second;
  private final @Nullable SmoothSide smooth;
  private final @Nullable Attack attack;

  /** A segment with the limits on both networks' ends, within one range. */
  record Seen(Segment segment, Span.Ends first, Span.Ends second, double distance) {}

  Sweeper(
      Sweep sweep,
      @Nullable Plan smoothPlan,
      Supervisor supervisor,
      boolean attacks,
      SweepObserver observer,
      long seed) {
    this.sweep = sweep;
    this.observer = observer;
    plan = sweep.plan;
    this.supervisor = supervisor;
    first = evaluator(plan.first());
    second = evaluator(plan.second());
    SweepPlan.Side side = plan.smooth();
    smooth =
        side == null || smoothPlan == null
            ? null
            : new SmoothSide(side.graph(), side.read(), smoothPlan, supervisor::stopped);
    attack = attacks ? new Attack(plan.first().graph(), plan.second().graph()) : null;
    if (attack != null) {
      attack.begin(plan.sought(), sweep.findings, seed, supervisor::stopped);
    }
  }

  private static @Nullable QuantisedEvaluator evaluator(SweepPlan.Side side) {
    return side.quantisers() == null
        ? null
        : new QuantisedEvaluator(side.graph(), side.quantisers().behind());
  }

  @Override
  public List<SegmentRange> solve(SegmentRange range) {
    if (!supervisor.admit()) {
      return List.of(range);
    }
    if (attack != null && range.segments().size() == Sweep.LONGEST) {
      attack.search(ROAMING);
      attack.settle();
    }
    Span.Ends moving =
        smooth == null ? null : smooth.over(plan.point(range.from()), plan.point(range.to()));
    List<Seen> all = new ArrayList<>();
    for (Segment segment : range.segments()) {
      if (supervisor.stopped()) {
        return List.of(range);
      }
      all.add(see(segment, moving, range));
    }
    all.stream()
        .filter(this::isOpen)
        .max(Comparator.comparingDouble(Seen::distance))
        .ifPresent(worst -> probe(worst.segment(), range));
    if (supervisor.stopped()) {
      return List.of(range);
    }
    List<Seen> open = new ArrayList<>();
    for (Seen seen : all) {
      if (isOpen(seen)) {
        open.add(seen);
      } else {
        sweep.close(seen.distance(), outputBounds(List.of(seen), range), true);
      }
    }
    supervisor.bounded();
    List<SegmentRange> rest = open.isEmpty() ? List.of() : halves(open, moving, range);
    observer.swept(plan, range, all, rest);
    return rest;
  }

  private boolean isOpen(Seen seen) {
    return sweep.isOpen(seen.distance(), seen.first().read(), seen.second().read());
  }

  private Seen see(Segment segment, Span.@Nullable Ends moving, SegmentRange range) {
    if (segment.first == null && segment.second == null) {
      segment.first = compute(plan.first(), first, segment);
      segment.second = compute(plan.second(), second, segment);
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
      SweepPlan.Side side, @Nullable QuantisedEvaluator evaluator, Segment segment) {
    if (evaluator == null || side.quantisers() == null) {
      return null;
    }
    for (InputQuantisers.Quantiser quantiser : side.quantisers().members()) {
      evaluator.give(quantiser.tensor(), plan.segments().values(quantiser, segment.number));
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

  private List<SegmentRange> halves(
      List<Seen> open, Span.@Nullable Ends moving, SegmentRange range) {
    if (open.size() > 1) {
      int half = open.size() / 2;
      return List.of(
          narrowed(open.subList(0, half), range), narrowed(open.subList(half, open.size()), range));
    }
    SegmentRange rest = narrowed(open, range);
    Segment segment = open.get(0).segment();
    double middle = (float) (0.5 * rest.from() + 0.5 * rest.to());
    boolean halvable = rest.from() < middle && middle < rest.to();
    if (moving != null && !halvable && range.segments().size() > 1) {
      return List.of(rest);
    }
    if (moving == null || !halvable || segment.abandoned || moving.read().isTight()) {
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
