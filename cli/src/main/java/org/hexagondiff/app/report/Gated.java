package org.hexagondiff.app.report;

import java.util.Optional;
import java.util.OptionalDouble;
import org.hexagondiff.Gate;

/**
 * What came of a gate.
 *
 * @param gate the share that was asked for, and the count
 * @param independent whether each region has a sample to itself, as a confidence limit needs
 */
public record Gated(Gate gate, boolean independent) {
  /** Returns the first word of the answer. */
  public Answer.Kind kind() {
    return switch (gate.verdict()) {
      case EQUIVALENT -> Answer.Kind.PASSED;
      case DIFFERENT -> Answer.Kind.FAILED;
      case UNKNOWN -> Answer.Kind.UNKNOWN;
    };
  }

  public OptionalDouble lowerLimit() {
    return independent ? OptionalDouble.of(gate.lowerLimit()) : OptionalDouble.empty();
  }

  /** Says what the count means for other samples, as a sentence, if it means anything. */
  public Optional<String> unseen() {
    return independent && gate.tally().equivalent() > 0
        ? Optional.of(
            ("With 95% confidence, the property holds for at least ")
                + Numbers.percent(gate.lowerLimit())
                + " of unseen samples from the same source.")
        : Optional.empty();
  }
}
