package org.hexagondiff.batch;

import java.util.List;
import java.util.Optional;
import org.hexagondiff.Witness;
import org.hexagondiff.batch.results.ResultRow;
import org.hexagondiff.report.Failures;

/**
 * A row of results, with all that is to be written or told when its turn comes.
 *
 * @param notes each is told once in a batch
 * @param crash the cause of an error that is no fault of the input
 */
record RowAnswer(
    ResultRow row,
    Optional<Witness> counterexample,
    List<String> warnings,
    List<String> notes,
    Optional<Throwable> crash) {
  static RowAnswer failed(ResultRow row, Throwable failure) {
    Optional<Throwable> crash =
        Failures.isBadInput(failure) ? Optional.empty() : Optional.of(failure);
    return new RowAnswer(row, Optional.empty(), List.of(), List.of(), crash);
  }
}
