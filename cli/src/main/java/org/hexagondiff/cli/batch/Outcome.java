package org.hexagondiff.cli.batch;

import java.util.Locale;
import java.util.Optional;
import org.hexagondiff.Verdict;

/** A row's verdict, or that it could not be run; from the most to the least informative. */
enum Outcome {
  EQUIVALENT,
  DIFFERENT,
  UNKNOWN,
  ERROR;

  private final String word = name().toLowerCase(Locale.ROOT);

  static Outcome of(Verdict verdict) {
    return switch (verdict) {
      case EQUIVALENT -> EQUIVALENT;
      case DIFFERENT -> DIFFERENT;
      case UNKNOWN -> UNKNOWN;
    };
  }

  static Optional<Outcome> parse(String word) {
    for (Outcome outcome : values()) {
      if (outcome.word.equals(word)) {
        return Optional.of(outcome);
      }
    }
    return Optional.empty();
  }

  /** Returns the spelling in results files. */
  String word() {
    return word;
  }

  boolean isDecided() {
    return this == EQUIVALENT || this == DIFFERENT;
  }
}
