package org.hexagondiff.cli.batch;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.hexagondiff.Arithmetic;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.Options;
import org.hexagondiff.Progress;
import org.hexagondiff.Reason;
import org.hexagondiff.Result;
import org.hexagondiff.Specification;
import org.hexagondiff.Witness;
import org.hexagondiff.cli.shell.Arguments;
import org.hexagondiff.cli.shell.ExitCode;
import org.hexagondiff.cli.shell.SharedOptions;
import org.hexagondiff.cli.shell.Terminal;
import org.hexagondiff.report.Failures;
import org.jspecify.annotations.Nullable;

/** Turns instances into rows of results. A failure spoils only its own row. */
final class Runner {
  private final Terminal terminal;
  private final Options shared;
  private final boolean timeoutGiven;
  private final Optional<Arithmetic> arithmeticGiven;
  private final @Nullable Counterexamples counterexamples;
  private boolean notedOutputAssertions;
  private boolean crashed;

  Runner(Arguments arguments, Terminal terminal, @Nullable Counterexamples counterexamples) {
    this.terminal = terminal;
    this.shared = SharedOptions.options(arguments, terminal);
    this.timeoutGiven = arguments.has("--timeout");
    this.arithmeticGiven =
        arguments.has("--arithmetic")
            ? Optional.of(SharedOptions.arithmetic(arguments))
            : Optional.empty();
    this.counterexamples = counterexamples;
  }

  /**
   * Returns the instance's row, or nothing if Ctrl-C cut it short.
   *
   * @throws IOException if its counterexample cannot be written
   */
  Optional<Row> run(Instance instance, Inputs inputs, Consumer<Progress> listener)
      throws IOException {
    try {
      return answer(instance, inputs, listener);
    } catch (RuntimeException | OutOfMemoryError | StackOverflowError | AssertionError failure) {
      if (ExitCode.of(failure) == ExitCode.INTERNAL_ERROR) {
        crashed = true;
        if (terminal.isVerbose()) {
          failure.printStackTrace(terminal.err());
        }
      }
      return Optional.of(Row.error(instance, Failures.describe(failure)));
    }
  }

  /** Returns whether a row ran out of memory or met an internal error. */
  boolean crashed() {
    return crashed;
  }

  private Optional<Row> answer(Instance instance, Inputs inputs, Consumer<Progress> listener)
      throws IOException {
    instance.checkLayout();
    Question question = instance.question();
    boolean asWritten = question instanceof Question.AsWritten;
    Specification specification = inputs.specification(instance);
    checkNetworkCount(instance, asWritten && specification.networkCount() == 1);
    List<String> remarks = new ArrayList<>();
    Arithmetic arithmetic = arithmeticGiven.orElse(instance.arithmetic());
    if (asWritten) {
      remarks.addAll(specification.warnings());
      remarks.forEach(warning -> terminal.warning(instance.id() + ": " + warning));
      if (specification.arithmetic() == Arithmetic.FLOAT32) {
        arithmetic = Arithmetic.FLOAT32;
      }
    } else {
      noteOutputAssertions(instance, specification);
    }

    Options options = options(instance).withArithmetic(arithmetic).withListener(listener);
    Result result = question.ask(inputs.pair(instance), specification, options);
    Optional<Reason> reason = result.reason();
    if (reason.isPresent()) {
      if (reason.get() == Reason.CANCELLED) {
        return Optional.empty();
      }
      remarks.add(0, reason.get().description());
    }
    String message = String.join("; ", remarks);
    return Optional.of(Row.of(instance, result, arithmetic, message, save(instance, result)));
  }

  private Options options(Instance instance) {
    Optional<Duration> timeout = timeoutGiven ? Optional.empty() : instance.timeout();
    return timeout.isPresent() ? shared.withTimeout(timeout.get()) : shared;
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

  private void noteOutputAssertions(Instance instance, Specification specification) {
    if (!notedOutputAssertions && specification.assertsMoreThanRegion()) {
      notedOutputAssertions = true;
      terminal.note(
          "epsilon, top1 and bound rows use only a file's input region, and leave aside the other"
              + " assertions, such as those in "
              + instance.file("spec"));
    }
  }

  /** Returns the name of the counterexample's file, which is empty if none is written. */
  private String save(Instance instance, Result result) throws IOException {
    Optional<Witness> witness = result.counterexample();
    return counterexamples == null || witness.isEmpty()
        ? ""
        : counterexamples.write(instance.id(), witness.get());
  }
}
