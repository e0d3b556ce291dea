package org.hexagondiff.app.batch;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.Options;
import org.hexagondiff.Question;
import org.hexagondiff.Reason;
import org.hexagondiff.RegionResult;
import org.hexagondiff.Result;
import org.hexagondiff.Survey;
import org.hexagondiff.Tally;
import org.hexagondiff.Witness;
import org.hexagondiff.app.ask.CounterexampleFolder;
import org.hexagondiff.app.ask.Failures;
import org.hexagondiff.app.ask.Option;
import org.hexagondiff.app.ask.Posed;
import org.hexagondiff.app.ask.RequestListener;
import org.hexagondiff.app.batch.list.Instance;
import org.hexagondiff.app.batch.results.ResultRow;
import org.hexagondiff.app.batch.results.RowConsistency;
import org.hexagondiff.app.batch.results.RowVerdict;
import org.hexagondiff.app.report.Claims;
import org.hexagondiff.app.report.Gated;
import org.hexagondiff.app.report.Numbers;
import org.hexagondiff.app.report.Totals;
import org.hexagondiff.app.report.Words;

/**
 * One row's searches, on any thread, and all that is to be written or told when the row's turn
 * comes. A failure spoils only its own row.
 */
final class RowRun implements RequestListener, Survey.Listener {
  final List<String> warnings = new ArrayList<>();
  final List<String> notes = new ArrayList<>();
  final ResultRow row;
  Optional<CounterexampleFolder.Entry> counterexample = Optional.empty();

  /** Those of the later samples that differ, if they are to be saved. */
  final List<CounterexampleFolder.Entry> further = new ArrayList<>();

  /** The cause of an error that is no fault of the input. */
  Optional<Throwable> crash = Optional.empty();

  /** Whether a search was cut short, so that the row is not to be saved. */
  boolean cancelled;

  /** Whether a search found the heap too small, which other rows may have filled. */
  boolean lackedMemory;

  private final Instance instance;
  private final List<String> sentences = new ArrayList<>();
  private List<String> leftOut = List.of();
  private boolean vacuous = true;
  private final boolean keepsAll;
  private double secondsToFind;
  private Optional<Gated> gated = Optional.empty();

  RowRun(
      Instance instance,
      LoadedInputs inputs,
      Provenance provenance,
      Options shared,
      boolean keepsAll) {
    this.keepsAll = keepsAll;
    this.instance = instance;
    String fingerprint = "";
    ResultRow answer;
    try {
      String version = provenance.version(instance);
      fingerprint = provenance.of(instance).toString();
      Posed posed = inputs.pose(instance, this);
      Optional<Duration> timeout = instance.timeout();
      Options options = timeout.isPresent() ? shared.withTimeout(timeout.get()) : shared;
      if (instance.has(Option.PART)) {
        options = options.withPart(PartFile.of(instance, provenance).toSearch());
      }
      provenance.requireVersion(instance, version);
      answer = search(posed, options);
      // A reader may map a large file, and so see what is written to it during the search.
      if (!provenance.of(instance).toString().equals(fingerprint)) {
        // Without one, a resumed batch runs the row again.
        fingerprint = "";
        throw new InvalidInputException("one of the files changed while the row ran");
      }
    } catch (RuntimeException | OutOfMemoryError | StackOverflowError | AssertionError failure) {
      answer = ResultRow.error(instance, Failures.describe(failure));
      counterexample = Optional.empty();
      crash = Failures.isBadInput(failure) ? Optional.empty() : Optional.of(failure);
    }
    row = answer.with("fingerprint", fingerprint);
  }

  @Override
  public void warning(String message) {
    warnings.add(message);
    sentences.add(message);
  }

  @Override
  public void note(String message) {
    notes.add(message);
  }

  private ResultRow search(Posed posed, Options options) {
    Totals figures = posed.sampled() ? survey(posed, options) : ask(posed, options);

    if (counterexample.isPresent() && !posed.sampled()) {
      sentences.add(0, RowConsistency.COUNTEREXAMPLE);
      sentences.addAll(1, where(posed, options));
    }
    sentences.replaceAll(sentence -> sentence.replaceFirst("\\.$", ""));
    return ResultRow.of(
            instance,
            gated.isPresent() ? gated.get().gate().verdict() : figures.verdict(),
            figures,
            posed.problem().arithmetic(),
            String.join("; ", sentences))
        .with("vacuous", Boolean.toString(vacuous))
        .with("left_out", Words.oneLine(String.join("; ", leftOut)));
  }

  @Override
  public void answered(int index, RegionResult asked) {
    add(asked.result(), OptionalInt.of(index));
  }

  private Totals ask(Posed posed, Options options) {
    Result result = posed.ask(options).result();
    add(result, OptionalInt.empty());

    sentences.addAll(result.notes());
    explain(result, "the region");
    return Totals.of(result);
  }

  private Totals survey(Posed posed, Options options) {
    Survey survey = posed.survey(options, this);
    cancelled |= survey.leftOut() > 0;
    gated = posed.gated(survey);
    if (gated.isPresent()) {
      sentences.add(RowConsistency.gate(RowVerdict.of(gated.get().gate().verdict())));
    }
    sentences.add(count(survey, posed.problem().question()));
    gated.flatMap(Gated::unseen).ifPresent(sentences::add);
    if (counterexample.isPresent()) {
      sentences.add(
          "sample " + counterexample.get().sample().orElseThrow() + RowConsistency.FIRST_SAMPLE);
      sentences.addAll(where(posed, options));
    }
    sentences.addAll(Words.notes(survey));
    posed
        .obstacle(survey)
        .ifPresent(
            worst -> explain(worst.answer().result(), "the region of sample " + worst.index()));
    return Totals.of(survey);
  }

  private void add(Result result, OptionalInt sample) {
    cancelled |= result.reason().equals(Optional.of(Reason.CANCELLED));
    lackedMemory |= result.reason().equals(Optional.of(Reason.MEMORY));
    if (result.partial()) {
      sentences.add("this row covers only a part of the region");
    }
    vacuous &= result.vacuous();
    leftOut = result.leftOut();
    Optional<CounterexampleFolder.Entry> entry =
        result.counterexample().map(witness -> new CounterexampleFolder.Entry(witness, sample));
    if (counterexample.isEmpty()) {
      counterexample = entry;
      secondsToFind = result.seconds();
    } else if (keepsAll) {
      entry.ifPresent(further::add);
    }
  }

  /** Says what differs at the counterexample, and where the models part. */
  private List<String> where(Posed posed, Options options) {
    Question question = posed.problem().question();
    if (question instanceof Question.AsWritten) {
      return List.of();
    }
    Witness witness = counterexample.orElseThrow().witness();
    List<String> where = new ArrayList<>(List.of(Claims.finding(question, witness)));
    witness
        .parting(Posed.forParting(options, instance.timeout(), secondsToFind))
        .ifPresent(parting -> where.add(Claims.parting(parting)));
    return where;
  }

  /** Says why a verdict is unknown, and what may help. */
  private void explain(Result result, String subject) {
    result.reason().ifPresent(reason -> sentences.add(reason.description()));
    sentences.addAll(RowAdvice.on(instance, result, subject, this));
  }

  private String count(Survey survey, Question question) {
    Tally tally = survey.tally();
    return question instanceof Question.HowFar
        ? (tally.equivalent() + " of " + Numbers.count(tally.total(), "sample", "samples"))
            + " within the gap"
        : Claims.count(survey, gated);
  }
}
