package org.hexagondiff.search.attack;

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

  private final int polish;
  private final boolean quantised;
  private final Domain domain;
  private final Landscape landscape;
  private final Explorer explorer;

  private @Nullable BooleanSupplier stop;

  private int hearings;
  private long nextHearing;

  /** The widest real violation that a float32 runtime may not show. */
  private @Nullable Sample thin;

  private double thinMargin;
  private long thinDeadline;

  public Attack(Graph first, Graph second) {

    quantised = first.quantises() || second.quantises();

    domain = new Domain(first.inputSize());

    landscape = new Landscape(first, second, new Findings(first.outputSize()));
    explorer = new Explorer(domain, landscape);
    polish = landscape.jumps() ? ROUNDED_POLISH : POLISH;
  }

  /** Whether a network has a quantiser. */
  public boolean crossesQuantisers() {
    return quantised;
  }

  /** Turns to a new case, forgetting the last. It evaluates nothing. */
  public void begin(Case c, Findings findings, long seed, BooleanSupplier stop) {
    this.stop = stop;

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
      explorer.probe(point);
      followUp();
    }
  }

  /** Spends about this many evaluations of the pair, going on from where the last call ended. */
  public void search(long evaluations) {
    long start = landscape.evaluations();
    while (landscape.evaluations() - start < evaluations && !isOver()) {
      explorer.step();
      followUp();
    }
  }

  /**
   * Ends the case. If a violation was seen but not reported, it is improved for a moment, unless
   * told to stop, and then reported if it is real, however thin its margin.
   */
  public void settle() {
    if (!isDecided() && landscape.suspect.isPresent()) {
      hear();
    }
    Sample known = thin;
    if (known == null || isDecided()) {
      return;
    }
    landscape.suspect.offer(known.input(), thinMargin);
    improve(LAST_EFFORT);
    if (landscape.suspect.value > thinMargin) {
      hear();
    }
    landscape.findings().report(thin == null ? known : thin);
  }

  private boolean isDecided() {
    return landscape.findings().isRefuted();
  }

  private boolean isOver() {
    return stop == null || isDecided() || stop.getAsBoolean();
  }

  private void followUp() {
    if (landscape.suspect.isPresent() && landscape.evaluations() >= nextHearing) {
      improve(hearings == 0 ? polish : POLISH);
      hear();
    }
    if (thin != null && landscape.evaluations() >= thinDeadline) {
      settle();
    }
  }

  /** Climbs from the suspect, once the work that found it is done. */
  private void improve(int evaluations) {
    long end = landscape.evaluations() + evaluations;
    while (landscape.evaluations() < end && !isOver()) {
      if (explorer.isBusy()) {
        explorer.step();
      } else {
        explorer.refine(landscape.suspect.point);
      }
    }
  }

  /** Judges the suspect. That is costly, so each failure puts the next hearing further off. */
  private void hear() {
    Best suspect = landscape.suspect;
    Judge.Ruling ruling =
        landscape.judge.examine(
            landscape.violation(), landscape.goal(), domain.around(suspect.point));
    if (ruling != null && ruling.sturdy()) {
      landscape.findings().report(ruling.sample());
    } else if (ruling != null && (thin == null || suspect.value > thinMargin)) {
      thinDeadline = thin == null ? landscape.evaluations() + THIN_PATIENCE : thinDeadline;
      thin = ruling.sample();
      thinMargin = suspect.value;
    }
    suspect.clear();
    nextHearing = landscape.evaluations() + (long) POLISH * ++hearings;
  }
}
