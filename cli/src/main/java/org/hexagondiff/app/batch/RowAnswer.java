package org.hexagondiff.app.batch;

import java.util.Optional;
import org.hexagondiff.app.ask.Failures;
import org.hexagondiff.app.batch.results.CounterexampleFolder;
import org.hexagondiff.app.batch.results.ResultRow;

/**
 * A row of results, with all that is to be written or told when its turn comes.
 *
 * @param crash the cause of an error that is no fault of the input
 */
record RowAnswer(
    ResultRow row,
    Optional<CounterexampleFolder.Entry> counterexample,
    RowRemarks remarks,
    Optional<Throwable> crash) {
  RowAnswer with(String column, String cell) {
    return new RowAnswer(row.with(column, cell), counterexample, remarks, crash);
  }

  static RowAnswer failed(ResultRow row, Throwable failure) {
    Optional<Throwable> crash =
        Failures.isBadInput(failure) ? Optional.empty() : Optional.of(failure);
    return new RowAnswer(row, Optional.empty(), new RowRemarks(), crash);
  }
}
