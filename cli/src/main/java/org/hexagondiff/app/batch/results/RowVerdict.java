package org.hexagondiff.app.batch.results;

import java.util.Optional;
import org.hexagondiff.Verdict;
import org.hexagondiff.app.report.Words;

/** A row's verdict, or that it could not be run; from the most to the least informative. */
public enum RowVerdict {
  EQUIVALENT,
  DIFFERENT,
  UNKNOWN,
  ERROR;

  public static RowVerdict of(Verdict verdict) {
    return valueOf(verdict.name());
  }

  public static Optional<RowVerdict> parse(String word) {
    for (RowVerdict outcome : values()) {
      if (outcome.word().equals(word)) {
        return Optional.of(outcome);
      }
    }
    return Optional.empty();
  }

  /** Returns the spelling in results files. */
  public String word() {
    return Words.of(this);
  }

  public boolean isDecided() {
    return this == EQUIVALENT || this == DIFFERENT;
  }
}
