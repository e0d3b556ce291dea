package org.hexagondiff.app.batch;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.app.batch.list.Instance;
import org.hexagondiff.app.batch.list.InstanceList;
import org.hexagondiff.app.batch.results.ResultRow;
import org.hexagondiff.app.batch.results.RowVerdict;
import org.hexagondiff.app.report.Numbers;

/** Decides which saved rows a batch keeps. */
final class Resumption {
  private Resumption() {}

  /**
   * Returns the rows that are up to date, with today's expectations. An error that is out of date
   * is no loss, so it always runs again.
   */
  static List<ResultRow> kept(
      List<ResultRow> saved,
      Path out,
      InstanceList list,
      BatchSettings settings,
      Provenance provenance,
      BatchLog log) {
    List<ResultRow> kept = new ArrayList<>();
    List<String> refused = new ArrayList<>();

    for (ResultRow row : saved) {
      Instance instance = list.named(row.id(), out).with(settings.overrides());
      Optional<String> change = provenance.objection(instance, row);
      if (change.isEmpty()) {
        kept.add(row.with("expected", instance.expected()));

      } else if (settings.start() == BatchSettings.Start.RESUME
          && row.verdict() != RowVerdict.ERROR) {
        refused.add("the row '" + row.id() + "' " + change.get());
      }
    }
    if (!refused.isEmpty()) {
      String others = refused.size() == 1 ? "" : " (" + refused.size() + " rows are out of date)";
      throw new InvalidInputException(
          out
              + ": "
              + refused.get(0)
              + others
              + "; add --rerun-changed to replace such results, or name another --out");
    }
    if (kept.size() < saved.size()) {
      log.note(
          "running again "
              + Numbers.count(saved.size() - kept.size(), "row", "rows")
              + " whose files or options have changed");
    }

    return kept;
  }
}
