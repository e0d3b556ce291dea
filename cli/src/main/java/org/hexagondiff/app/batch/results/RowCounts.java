package org.hexagondiff.app.batch.results;

import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.hexagondiff.app.report.Numbers;

/** Counts over rows of results. */
public final class RowCounts {
  private final Map<RowVerdict, Integer> counts = new EnumMap<>(RowVerdict.class);
  private int rows;
  private int contradictions;
  private double seconds;

  public RowCounts(List<ResultRow> rows) {
    for (ResultRow row : rows) {
      add(row);
    }
  }

  public void add(ResultRow row) {
    rows++;
    counts.merge(row.verdict(), 1, Integer::sum);
    contradictions += row.contradicts() ? 1 : 0;
    seconds += row.seconds();
  }

  public int rows() {
    return rows;
  }

  public int count(RowVerdict verdict) {
    return counts.getOrDefault(verdict, 0);
  }

  public int contradictions() {
    return contradictions;
  }

  public double seconds() {
    return seconds;
  }

  /** Returns the count of each verdict, for a person. */
  public String verdicts() {
    return count(RowVerdict.EQUIVALENT)
        + " equivalent, "
        + count(RowVerdict.DIFFERENT)
        + " different, "
        + count(RowVerdict.UNKNOWN)
        + " unknown, "
        + Numbers.count(count(RowVerdict.ERROR), "error", "errors");
  }

  public String summary() {
    return Numbers.count(rows, "row", "rows")
        + ": "
        + verdicts()
        + "; "
        + contradictions
        + " against expected; "
        + String.format(Locale.ROOT, "%.3f s verifying", seconds);
  }
}
