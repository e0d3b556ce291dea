package org.hexagondiff.search.sweep;

import org.hexagondiff.query.Violation;
import org.hexagondiff.search.attack.Findings;
import org.hexagondiff.search.property.Criterion;
import org.hexagondiff.search.property.Span;

/** What the threads of a sweep have closed, and what it takes to close more. Thread-safe. */
final class SweepState {
  final Findings findings;

  final Violation violation;
  private final Criterion criterion;
  private final double gap;
  private final double[] outputBounds;
  private double bound;
  private boolean abandoned;

  SweepState(Violation violation, double gap, Findings findings, int outputs) {
    this.violation = violation;
    criterion = Criterion.of(violation);
    this.gap = gap;
    this.findings = findings;
    outputBounds = new double[outputs];
  }

  /** Whether the distance is only to be measured. */
  boolean measures() {
    return violation instanceof Violation.Distance sought
        && sought.epsilon() == Double.POSITIVE_INFINITY;
  }

  /** Whether a segment needs more work, given its limits on the distance and on what is read. */
  boolean isOpen(double distance, Span first, Span second) {
    return criterion.mayOccur(!isNear(distance), first, second);
  }

  private boolean isNear(double distance) {
    return violation instanceof Violation.Distance sought && distance <= threshold(sought);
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
    return !abandoned || isNear(bound);
  }

  synchronized double bound() {
    return bound;
  }

  synchronized double[] outputBounds() {
    return outputBounds.clone();
  }
}
