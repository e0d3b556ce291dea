package org.hexagondiff.batch;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.hexagondiff.Arithmetic;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.NetworkPair;
import org.hexagondiff.Options;
import org.hexagondiff.Question;
import org.hexagondiff.Reason;
import org.hexagondiff.Result;
import org.hexagondiff.Specification;
import org.hexagondiff.batch.list.Instance;
import org.hexagondiff.batch.results.ResultRow;
import org.hexagondiff.report.Failures;

/** Answers instances, on any thread. A failure spoils only its own row. */
final class RowRunner {
  private static final String REGION_ONLY =
      "epsilon, top1 and bound rows use only a file's input region, and leave aside its other assertions";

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
      fingerprint = provenance.of(instance).toString();
      return answer(instance, fingerprint, options);
    } catch (RuntimeException | OutOfMemoryError | StackOverflowError | AssertionError failure) {
      ResultRow row = ResultRow.error(instance, Failures.describe(failure));
      return Optional.of(RowAnswer.failed(row.with("fingerprint", fingerprint), failure));
    }
  }

  private Optional<RowAnswer> answer(Instance instance, String fingerprint, Options shared) {
    instance.checkLayout();
    Question question = instance.question();
    boolean asWritten = question instanceof Question.AsWritten;
    Specification specification = inputs.specification(instance);
    checkNetworkCount(instance, asWritten && specification.networkCount() == 1);
    Arithmetic arithmetic =
        asWritten && specification.arithmetic() == Arithmetic.FLOAT32
            ? Arithmetic.FLOAT32
            : instance.arithmetic();
    Optional<Duration> timeout = instance.timeout();
    Options options = timeout.isPresent() ? shared.withTimeout(timeout.get()) : shared;
    NetworkPair pair = inputs.pair(instance);
    if (!provenance.of(instance).toString().equals(fingerprint)) {
      throw new InvalidInputException("one of the row's files changed while it was read");
    }

    Result result = question.ask(pair, specification, options.withArithmetic(arithmetic));
    if (result.reason().equals(Optional.of(Reason.CANCELLED))) {
      return Optional.empty();
    }
    List<String> warnings = asWritten ? specification.warnings() : List.of();
    List<String> notes =
        !asWritten && specification.assertsMoreThanRegion() ? List.of(REGION_ONLY) : List.of();
    List<String> remarks = new ArrayList<>();
    result.reason().ifPresent(reason -> remarks.add(reason.description()));
    remarks.addAll(warnings);
    ResultRow row =
        ResultRow.of(
            instance, ResultRow.Figures.of(result), arithmetic, String.join("; ", remarks));
    return Optional.of(
        new RowAnswer(
            row.with("fingerprint", fingerprint),
            result.counterexample(),
            warnings,
            notes,
            Optional.empty()));
  }

  /** A forgotten second network must not pass as a network that is equivalent to itself. */
  private static void checkNetworkCount(Instance instance, boolean oneNetwork) {
    if (!oneNetwork) {
      instance.file("second");
    } else if (instance.has("second") && !instance.file("second").equals(instance.file("first"))) {
      throw new InvalidInputException(
          instance.file("spec")
              + ": the query is about one network; leave second empty, or compare the two with"
              + " the property epsilon or top1");
    }
  }
}
