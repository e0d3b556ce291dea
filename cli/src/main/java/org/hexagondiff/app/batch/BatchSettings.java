package org.hexagondiff.app.batch;

import java.nio.file.Path;
import java.util.Optional;
import org.hexagondiff.Cancellation;
import org.hexagondiff.Options;
import org.hexagondiff.app.ask.Flags;
import org.hexagondiff.app.batch.list.Shard;

/**
 * How a batch runs.
 *
 * @param options for every row; their threads, cancellation and arithmetic are replaced
 * @param threads shared among the rows
 * @param cancellation stops the batch, and drops the rows that are running
 * @param overrides flags that replace the cells of the same names in every row
 * @param counterexamples the folder for them, if they are to be written
 */
public record BatchSettings(
    Options options,
    int threads,
    Cancellation cancellation,
    Flags overrides,
    Shard shard,
    Start start,
    Optional<Path> counterexamples) {
  /** What becomes of a results file that exists. */
  public enum Start {
    /** It is refused. */
    FRESH,
    /** Its rows are kept, and it is refused if one of them is out of date. */
    RESUME,
    /** Its rows are kept, but those that are out of date run again. */
    RERUN_CHANGED
  }
}
