package org.hexagondiff.search.attack;

import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.query.Case;
import org.jspecify.annotations.Nullable;

/**
 * Searches one case at a time for counterexamples and large differences. Each thread needs its own,
 * and may reuse it. The same seed and calls give the same findings.
 */
public final class Attack {
  /** Evaluations spent on widening a violation's margin before it is first judged. */
  private static final int POLISH = 24;

  /** The same where a network rounds, since runtimes then differ by whole steps. */
  private static final int ROUNDED_POLISH = 400;

  /** Evaluations that {@link #settle} spends. */
  private static final int LAST_EFFORT = 300;

  /** No proof can follow a real violation, so a thin one waits only this many evaluations. */
  private static final int THIN_PATIENCE = 5000;

  /** On a large pair each of those is cut to this, and a violation is judged as it is found. */
  private static final int LARGE_EFFORT = 6;

  private final EvaluationCost cost;
  private final int polish;
  private final boolean quantised;
  private final Domain domain;
  private final Landscape landscape;
  private final Explorer explorer;

  private BooleanSupplier stop = () -> true;

  /** The case in hand, or null if a stop has broken off a step, so that it must begin anew. */
  private @Nullable Case current;

  private int hearings;
  private long nextHearing;

  /** The widest real violation that a float32 runtime may not show. */
  private @Nullable Sample thin;

  private double thinMargin;
  private long thinDeadline;

  public Attack(Graph first, Graph second) {

    quantised = first.quantises() || second.quantises();

    domain = new Domain(first.inputSize());

    cost = EvaluationCost.of(first, second);
    landscape = new Landscape(first, second, cost, new Findings(first.outputSize()));
    landscape.judge.stopWhen(() -> stop.getAsBoolean());
    explorer = new Explorer(domain, landscape);
    polish = cost.isLarge() ? 0 : landscape.jumps() ? ROUNDED_POLISH : POLISH;
  }

  /** Whether a network has a quantiser. */
  public boolean crossesQuantisers() {
    return quantised;
  }

  /**
   * Turns to a case, and evaluates nothing. It forgets the last, unless that is the same one with
   * the same findings.
   */
  @SuppressWarnings("ReferenceEquality") // One call hands on the same objects.
  public void begin(Case c, Findings findings, long seed, BooleanSupplier stop) {
    this.stop = stop;
    if (c == current && findings == landscape.findings()) {
      return;
    }
    current = c;
    domain.reset(c.box());
    landscape.reset(c.violation(), findings);
    explorer.reset(seed);
    hearings = 0;
    nextHearing = 0;
    thin = null;
  }

  /**
   * Tries the usable point nearest to this one, at the cost of one evaluation unless it violates.
   */
  public void probe(double[] point) {
    if (!isDecided()) {
      try {
        explorer.probe(point);
        followUp();
      } catch (CancellationException stopped) {
        current = null;
      }
    }
  }

  /** Spends about this many evaluations of the pair, going on from where the last call ended. */
  public void search(long evaluations) {
    long start = landscape.evaluations();
    try {
      while (landscape.evaluations() - start < evaluations && !isOver()) {
        explorer.step();
        followUp();
      }
    } catch (CancellationException stopped) {
      current = null;
    }
  }

  /** Searches on while a real violation waits for a wider margin, and then has it reported. */
  public void conclude() {
    while (thin != null && !isOver()) {
      search(1);
    }
    settle();
  }

  /** Whether runs may say more of a point than a pass does, as they do past depth or steps. */
  public boolean gainsByRuns() {
    return landscape.jumps() || landscape.judge.isDeep();
  }

  /** Both networks' runs at the case's centre, unless either has none. */
  public Runs @Nullable [] runCentre() {
    double[] centre = new double[domain.size()];
    domain.centre(centre);
    try {
      return landscape.judge.run(landscape.violation(), centre);
    } catch (CancellationException stopped) {
      return null;
    }
  }

  /** Lets go of the call. */
  public void rest() {
    stop = () -> true;
  }

  /**
   * Ends the case. If a violation was seen but not reported, it is improved for a moment, unless
   * told to stop, and then reported if it is real, however thin its margin.
   */
  public void settle() {
    try {
      makeLastEffort();
    } catch (CancellationException stopped) {
      current = null;
    }
    if (thin != null) {
      landscape.findings().report(thin, false);
    }
  }

  private void makeLastEffort() {
    if (!isDecided() && landscape.suspect.isPresent()) {
      hear();
    }
    if (thin != null && !isDecided()) {
      landscape.suspect.offer(thin.input(), thinMargin);
      improve(effort(LAST_EFFORT));
      if (landscape.suspect.value > thinMargin) {
        hear();
      }
    }
  }

  private int effort(int evaluations) {
    return cost.isLarge() ? LARGE_EFFORT : evaluations;
  }

  private boolean isDecided() {
    return landscape.findings().isRefuted();
  }

  private boolean isOver() {
    return isDecided() || stop.getAsBoolean();
  }

  private void followUp() {
    if (landscape.suspect.isPresent() && landscape.evaluations() >= nextHearing) {
      improve(hearings == 0 ? polish : effort(POLISH));
      hear();
    }
    if (thin != null && (landscape.evaluations() >= thinDeadline || isPointOfLargePair())) {
      settle();
    }
  }

  /** Climbs from the suspect, once the work that found it is done. */
  private void improve(int evaluations) {
    long end = landscape.evaluations() + evaluations;
    while (landscape.evaluations() < end && !isOver() && !isPointOfLargePair()) {
      if (explorer.isBusy()) {
        explorer.step();
      } else {
        explorer.refine(landscape.suspect.point);
      }
    }
  }

  private boolean isPointOfLargePair() {
    return domain.freeInputs() == 0 && !cost.isSmall();
  }

  /** Judges the suspect. That is costly, so each failure puts the next hearing further off. */
  private void hear() {
    Best suspect = landscape.suspect;
    Judge.Ruling ruling =
        landscape.judge.examine(
            landscape.violation(), landscape.goal(), domain.around(suspect.point));
    if (ruling != null && ruling.sturdy()) {
      landscape.findings().report(ruling.sample(), ruling.evaluated());
    } else if (ruling != null && (thin == null || suspect.value > thinMargin)) {
      thinDeadline = thin == null ? landscape.evaluations() + effort(THIN_PATIENCE) : thinDeadline;
      thin = ruling.sample();
      thinMargin = suspect.value;
    }
    suspect.clear();
    nextHearing = landscape.evaluations() + (long) effort(POLISH) * ++hearings;
  }
}
