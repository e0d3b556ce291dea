package org.hexagondiff.cli.batch;

import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Counts over rows of results. */
final class Tally {
  private final Map<Outcome, Integer> counts = new EnumMap<>(Outcome.class);
  private int rows;
  private int contradictions;
  private double seconds;

  Tally(List<Row> rows) {
    for (Row row : rows) {
      add(row);
    }
  }

  void add(Row row) {
    rows++;
    counts.merge(row.outcome(), 1, Integer::sum);
    contradictions += row.contradicts() ? 1 : 0;
    seconds += row.seconds();
  }

  int rows() {
    return rows;
  }

  int count(Outcome outcome) {
    return counts.getOrDefault(outcome, 0);
  }

  int contradictions() {
    return contradictions;
  }

  double seconds() {
    return seconds;
  }

  /** Returns the count of each verdict, for a person. */
  String verdicts() {
    return count(Outcome.EQUIVALENT)
        + " equivalent, "
        + count(Outcome.DIFFERENT)
        + " different, "
        + count(Outcome.UNKNOWN)
        + " unknown, "
        + Text.count(count(Outcome.ERROR), "error");
  }

  String summary() {
    return Text.count(rows, "row")
        + ": "
        + verdicts()
        + "; "
        + contradictions
        + " against expected; "
        + String.format(Locale.ROOT, "%.3f s verifying", seconds);
  }
}
