package org.hexagondiff.search.sweep;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.hexagondiff.bound.Plan;
import org.hexagondiff.eval.QuantisedEvaluator;
import org.hexagondiff.search.attack.Attack;
import org.hexagondiff.search.schedule.Crew;
import org.hexagondiff.search.schedule.Supervisor;
import org.jspecify.annotations.Nullable;

/**
 * Solves stretches on one thread. It computes the quantised network once on each tread, bounds the
 * other over the whole stretch, and halves what that leaves open.
 */
final class Sweeper implements Crew.Member<Stretch> {
  /** A sweep with full stretches may never end, so each pays for this many evaluations anywhere. */
  private static final int ROAMING = 16;

  private final Course course;
  private final Scoreboard board;
  private final Supervisor supervisor;
  private final @Nullable QuantisedEvaluator first;
  private final @Nullable QuantisedEvaluator second;
  private final @Nullable SmoothSide smooth;
  private final @Nullable Attack attack;

  /** A tread with the limits on both networks' ends, within one stretch. */
  private record Seen(Tread tread, Span.Ends first, Span.Ends second, double distance) {}

  Sweeper(
      Course course,
      @Nullable Plan plan,
      Scoreboard board,
      Supervisor supervisor,
      boolean attacks,
      long seed) {
    this.course = course;
    this.board = board;
    this.supervisor = supervisor;
    first = evaluator(course.first);
    second = evaluator(course.second);
    Course.Side side = course.smooth();
    smooth =
        side == null || plan == null
            ? null
            : new SmoothSide(side.graph(), side.read(), plan, supervisor::stopped);
    attack = attacks ? new Attack(course.first.graph(), course.second.graph()) : null;
    if (attack != null) {
      attack.begin(course.sought, board.findings, seed, supervisor::stopped);
    }
  }

  private static @Nullable QuantisedEvaluator evaluator(Course.Side side) {
    return side.entrance() == null
        ? null
        : new QuantisedEvaluator(side.graph(), side.entrance().behind());
  }

  @Override
  public List<Stretch> solve(Stretch stretch) {
    if (!supervisor.admit()) {
      return List.of(stretch);
    }
    if (attack != null && stretch.treads().size() == Sweep.LONGEST) {
      attack.search(ROAMING);
      attack.settle();
    }
    Span.Ends moving =
        smooth == null
            ? null
            : smooth.over(course.point(stretch.from()), course.point(stretch.to()));
    List<Seen> all = new ArrayList<>();
    for (Tread tread : stretch.treads()) {
      if (supervisor.stopped()) {
        return List.of(stretch);
      }
      all.add(see(tread, moving, stretch));
    }
    all.stream()
        .filter(this::isOpen)
        .max(Comparator.comparingDouble(Seen::distance))
        .ifPresent(worst -> probe(worst.tread(), stretch));
    if (supervisor.stopped()) {
      return List.of(stretch);
    }
    List<Seen> open = new ArrayList<>();
    for (Seen seen : all) {
      if (isOpen(seen)) {
        open.add(seen);
      } else {
        board.close(seen.distance(), outputBounds(List.of(seen), stretch));
      }
    }
    supervisor.bounded();
    return open.isEmpty() ? List.of() : halves(open, moving, stretch);
  }

  private boolean isOpen(Seen seen) {
    return board.isOpen(seen.distance(), seen.first().read(), seen.second().read());
  }

  private Seen see(Tread tread, Span.@Nullable Ends moving, Stretch stretch) {
    if (tread.first == null && tread.second == null) {
      tread.first = compute(course.first, first, tread);
      tread.second = compute(course.second, second, tread);
    }
    Span.Ends x = Objects.requireNonNull(tread.first == null ? moving : tread.first);
    Span.Ends y = Objects.requireNonNull(tread.second == null ? moving : tread.second);
    double distance = Threat.distance(board.metric(), board.rtol(), x.outputs(), y.outputs());
    return new Seen(tread, x, y, Math.min(distance, stretch.bound()));
  }

  private Span.@Nullable Ends compute(
      Course.Side side, @Nullable QuantisedEvaluator evaluator, Tread tread) {
    if (evaluator == null || side.entrance() == null) {
      return null;
    }
    for (Entrance.Gate gate : side.entrance().gates()) {
      evaluator.give(gate.tensor(), course.staircase.values(gate, tread.number));
    }
    evaluator.run();
    Span outputs = Span.of(evaluator.enclosure(side.graph().output()));
    boolean same = side.read() == side.graph().output();
    return new Span.Ends(outputs, same ? outputs : Span.of(evaluator.enclosure(side.read())));
  }

  private void probe(Tread tread, Stretch stretch) {
    if (attack != null) {
      attack.probe(course.point(0.5 * start(tread, stretch) + 0.5 * end(tread, stretch)));
      attack.settle();
    }
  }

  private List<Stretch> halves(List<Seen> open, Span.@Nullable Ends moving, Stretch stretch) {
    if (open.size() > 1) {
      int half = open.size() / 2;
      return List.of(
          narrowed(open.subList(0, half), stretch),
          narrowed(open.subList(half, open.size()), stretch));
    }
    Stretch rest = narrowed(open, stretch);
    Tread tread = open.get(0).tread();
    double middle = (float) (0.5 * rest.from() + 0.5 * rest.to());
    boolean halvable = rest.from() < middle && middle < rest.to();
    if (moving != null && !halvable && stretch.treads().size() > 1) {
      return List.of(rest);
    }
    if (moving == null || !halvable || tread.abandoned || moving.read().isTight()) {
      tread.abandoned = true;
      board.abandon(rest.bound(), rest.outputBounds());
      return List.of();
    }
    return List.of(
        new Stretch(rest.treads(), rest.from(), middle, rest.bound(), rest.outputBounds()),
        new Stretch(rest.treads(), middle, rest.to(), rest.bound(), rest.outputBounds()));
  }

  private Stretch narrowed(List<Seen> open, Stretch stretch) {
    return new Stretch(
        open.stream().map(Seen::tread).toList(),
        start(open.get(0).tread(), stretch),
        end(open.get(open.size() - 1).tread(), stretch),
        open.stream().mapToDouble(Seen::distance).max().orElseThrow(),
        outputBounds(open, stretch));
  }

  private double[] outputBounds(List<Seen> treads, Stretch stretch) {
    double[] bounds = new double[stretch.outputBounds().length];
    for (Seen seen : treads) {
      for (int j = 0; j < bounds.length; j++) {
        double apart = seen.first().outputs().apart(seen.second().outputs(), j, board.rtol());
        bounds[j] = Math.max(bounds[j], Math.min(apart, stretch.outputBounds()[j]));
      }
    }
    return bounds;
  }

  private double start(Tread tread, Stretch stretch) {
    return Math.max(stretch.from(), course.staircase.start(tread.number));
  }

  private double end(Tread tread, Stretch stretch) {
    return Math.min(stretch.to(), course.staircase.end(tread.number));
  }
}
