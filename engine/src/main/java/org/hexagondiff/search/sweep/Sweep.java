package org.hexagondiff.search.sweep;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.hexagondiff.bound.Plan;
import org.hexagondiff.search.attack.Findings;
import org.hexagondiff.search.schedule.Crew;
import org.hexagondiff.search.schedule.Frontier;
import org.hexagondiff.search.schedule.Supervisor;

/** Goes through all the treads of a course, and then refines the worst. */
public final class Sweep {
  /** The first stretches, unless that would make them longer than {@link #LONGEST} treads. */
  private static final int STRETCHES = 16;

  static final int LONGEST = 256;

  private final Course course;
  private final Scoreboard board;
  private final Frontier<Stretch> frontier;

  /** Prepares a sweep from what is known so far. Bounds that are not known are infinite. */
  public Sweep(
      Course course,
      double gap,
      Findings findings,
      double bound,
      double[] outputBounds,
      long memoryCap) {
    this.course = course;
    board = new Scoreboard(course.sought.violation(), gap, findings, outputBounds.length);
    frontier = new Frontier<>(memoryCap);
    Staircase staircase = course.staircase;
    int length = Math.min(LONGEST, (staircase.treads() - 1) / STRETCHES + 1);
    for (int from = 0; from < staircase.treads(); from += length) {
      int to = Math.min(from + length, staircase.treads());
      List<Tread> treads = IntStream.range(from, to).mapToObj(Tread::new).toList();
      frontier.add(
          new Stretch(treads, staircase.start(from), staircase.end(to - 1), bound, outputBounds));
    }
  }

  public void run(Supervisor supervisor, boolean attacks) {
    Course.Side smooth = course.smooth();
    Plan plan = smooth == null ? null : SmoothSide.plan(smooth.graph(), smooth.read());
    AtomicInteger seeds = new AtomicInteger();
    new Crew<>(
            frontier,
            supervisor,
            hand -> new Sweeper(course, plan, board, supervisor, attacks, seeds.getAndIncrement()))
        .run();
  }

  /** The stretches that are left. */
  public int open() {
    return frontier.size();
  }

  /** Whether everything that is not left is proved. */
  public boolean isProved() {
    return board.isProved();
  }

  /** The share of the parameter's interval on which a property is proved, or NaN. */
  public double provedShare() {
    if (board.measures() || !board.isProved()) {
      return Double.NaN;
    }
    Staircase staircase = course.staircase;
    double whole = staircase.end(staircase.treads() - 1) - staircase.start(0);
    double left = frontier.remaining().stream().mapToDouble(each -> each.to() - each.from()).sum();
    return Math.max(0, 1 - left / whole);
  }

  /** The limit on the distance. A stretch is closed before it leaves the frontier. */
  public double bound() {
    double open = frontier.bound();
    return Math.max(open, board.bound());
  }

  /** The limit on each output's difference, once the sweep has run. */
  public double[] outputBounds() {
    double[] bounds = board.outputBounds();
    for (Stretch stretch : frontier.remaining()) {
      for (int j = 0; j < bounds.length; j++) {
        bounds[j] = Math.max(bounds[j], stretch.outputBounds()[j]);
      }
    }
    return bounds;
  }
}
