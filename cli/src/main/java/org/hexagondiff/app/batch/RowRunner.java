package org.hexagondiff.app.batch;

import java.time.Duration;
import java.util.Optional;
import org.hexagondiff.Options;
import org.hexagondiff.app.ask.Failures;
import org.hexagondiff.app.ask.Option;
import org.hexagondiff.app.ask.Posed;
import org.hexagondiff.app.batch.list.Instance;
import org.hexagondiff.app.batch.results.ResultRow;

/** Answers instances, on any thread. A failure spoils only its own row. */
final class RowRunner {
  private final LoadedInputs inputs;
  private final Provenance provenance;

  RowRunner(LoadedInputs inputs, Provenance provenance) {
    this.inputs = inputs;
    this.provenance = provenance;
  }

  /** Returns the instance's row, or nothing if the options' cancellation cut it short. */
  Optional<RowAnswer> run(Instance instance, Options options) {
    String fingerprint = "";
    try {
      String version = provenance.version(instance);
      String hashed = provenance.of(instance).toString();
      fingerprint = hashed;
      return answer(instance, version, options).map(answer -> answer.with("fingerprint", hashed));
    } catch (RuntimeException | OutOfMemoryError | StackOverflowError | AssertionError failure) {
      ResultRow row = ResultRow.error(instance, Failures.describe(failure));
      return Optional.of(RowAnswer.failed(row.with("fingerprint", fingerprint), failure));
    }
  }

  private Optional<RowAnswer> answer(Instance instance, String version, Options shared) {
    RowRemarks remarks = new RowRemarks();
    Posed posed = inputs.pose(instance, remarks);
    Optional<Duration> timeout = instance.timeout();
    Options options = timeout.isPresent() ? shared.withTimeout(timeout.get()) : shared;
    if (instance.has(Option.PART)) {
      options = options.withPart(PartFile.of(instance, provenance).toSearch());
    }
    provenance.requireVersion(instance, version);
    return new RowFindings(instance, remarks).search(posed, options);
  }
}
