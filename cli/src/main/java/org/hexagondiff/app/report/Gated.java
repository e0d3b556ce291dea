package org.hexagondiff.app.report;

import java.util.Optional;
import java.util.OptionalDouble;
import org.hexagondiff.Gate;

/**
 * What came of a gate.
 *
 * @param gate the share that was asked for, and the count
 * @param lowerLimit that on the share among unseen samples, if each region has a sample to itself
 */
public record Gated(Gate gate, OptionalDouble lowerLimit) {
  /** Returns the first word of the answer. */
  public Answer.Kind kind() {
    return switch (gate.verdict()) {
      case EQUIVALENT -> Answer.Kind.PASSED;
      case DIFFERENT -> Answer.Kind.FAILED;
      case UNKNOWN -> Answer.Kind.UNKNOWN;
    };
  }

  /** Says what the count means for other samples, as a sentence, if it means anything. */
  public Optional<String> unseen() {
    return lowerLimit.orElse(0) > 0
        ? Optional.of(
            ("With 95% confidence, the property holds for at least ")
                + Numbers.percent(lowerLimit.getAsDouble())
                + " of unseen samples from the same source.")
        : Optional.empty();
  }
}
