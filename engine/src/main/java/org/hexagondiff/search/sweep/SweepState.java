package org.hexagondiff.search.sweep;

import org.hexagondiff.query.Violation;
import org.hexagondiff.search.attack.Findings;

/** What the threads of a sweep have closed, and what it takes to close more. Thread-safe. */
final class SweepState {
  final Findings findings;

  private final Violation violation;
  private final double gap;
  private final double[] outputBounds;
  private double bound;
  private boolean abandoned;

  SweepState(Violation violation, double gap, Findings findings, int outputs) {
    this.violation = violation;
    this.gap = gap;
    this.findings = findings;
    outputBounds = new double[outputs];
  }

  Violation.Metric metric() {
    return violation instanceof Violation.Distance sought ? sought.metric() : Violation.Metric.LINF;
  }

  double rtol() {
    return violation instanceof Violation.Distance sought ? sought.rtol() : 0;
  }

  /** Whether the distance is only to be measured. */
  boolean measures() {
    return violation instanceof Violation.Distance sought
        && sought.epsilon() == Double.POSITIVE_INFINITY;
  }

  /** Whether a segment needs more work, given its limits on the distance and on what is read. */
  boolean isOpen(double distance, Span first, Span second) {
    if (violation instanceof Violation.TopOne topOne) {
      return Threat.mayDisagree(topOne, first, second);
    }
    return !(distance <= threshold((Violation.Distance) violation));
  }

  private double threshold(Violation.Distance sought) {
    if (!measures()) {
      return sought.epsilon();
    }
    return findings.found() > 0 ? findings.found() * (1 + gap) : 0;
  }

  synchronized void close(double distance, double[] outputs) {
    bound = Math.max(bound, distance);
    for (int j = 0; j < outputs.length; j++) {
      outputBounds[j] = Math.max(outputBounds[j], outputs[j]);
    }
  }

  /** Closes what is not proved. */
  synchronized void abandon(double distance, double[] outputs) {
    abandoned = true;
    close(distance, outputs);
  }

  /** Whether all that is closed is proved. The difference found may have caught up since. */
  synchronized boolean isProved() {
    return !abandoned
        || (violation instanceof Violation.Distance sought && bound <= threshold(sought));
  }

  synchronized double bound() {
    return bound;
  }

  synchronized double[] outputBounds() {
    return outputBounds.clone();
  }
}
