package org.hexagondiff.bench.track;

import java.util.Locale;

/** The lines that the commands print. */
final class Table {
  private Table() {}

  static String row(Score score) {
    return String.format(
        Locale.ROOT, "%12.3f us %12.0f B  %s", score.microseconds(), score.bytes(), score.name());
  }

  static String comparisonHeader() {
    return String.format(
        Locale.ROOT,
        "%12s %12s %6s %-16s %-9s %5s %9s %9s  %s",
        "before us",
        "after us",
        "ratio",
        Math.round(100 * Ratio.CONFIDENCE) + "% interval",
        "",
        "forks",
        "before B",
        "after B",
        "benchmark");
  }

  static String comparisonRow(Change change, double share) {
    Ratio ratio = change.ratio();
    return String.format(
        Locale.ROOT,
        "%12.3f %12.3f %6.2f %-16s %-9s %5d %9.0f %9.0f  %s",
        change.before().microseconds(),
        change.after().microseconds(),
        ratio.estimate(),
        String.format(
            Locale.ROOT,
            ratio.high() < 1000 ? "%.2f to %.2f" : "%.2f to %.0e",
            ratio.low(),
            ratio.high()),
        ratio.finding(share).word,
        change.after().forks().size(),
        change.before().bytes(),
        change.after().bytes(),
        change.after().name());
  }
}
