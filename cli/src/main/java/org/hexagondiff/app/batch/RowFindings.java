package org.hexagondiff.app.batch;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.hexagondiff.Options;
import org.hexagondiff.Question;
import org.hexagondiff.Reason;
import org.hexagondiff.RegionResult;
import org.hexagondiff.Result;
import org.hexagondiff.Survey;
import org.hexagondiff.Tally;
import org.hexagondiff.app.ask.Posed;
import org.hexagondiff.app.batch.list.Instance;
import org.hexagondiff.app.batch.results.CounterexampleFolder;
import org.hexagondiff.app.batch.results.ResultRow;
import org.hexagondiff.app.batch.results.RowConsistency;
import org.hexagondiff.app.files.InertText;
import org.hexagondiff.app.report.Numbers;
import org.hexagondiff.app.report.Words;

/** Gathers what a row's searches found: one search, or one for each sample. */
final class RowFindings implements Survey.Listener {
  private final Instance instance;
  private final RowRemarks remarks;
  private final List<String> sentences;
  private List<String> leftOut = List.of();
  private Optional<CounterexampleFolder.Entry> counterexample = Optional.empty();
  private boolean vacuous = true;
  private boolean cancelled;

  RowFindings(Instance instance, RowRemarks remarks) {
    this.instance = instance;
    this.remarks = remarks;
    sentences = new ArrayList<>(remarks.warnings);
  }

  /** Returns the row, or nothing if a cancellation cut a search short. */
  Optional<RowAnswer> search(Posed posed, Options options) {
    ResultRow.Figures figures = posed.sampled() ? survey(posed, options) : ask(posed, options);
    if (cancelled) {
      return Optional.empty();
    }
    if (counterexample.isPresent() && !posed.sampled()) {
      sentences.add(0, RowConsistency.COUNTEREXAMPLE);
    }
    sentences.replaceAll(sentence -> sentence.replaceFirst("\\.$", ""));
    ResultRow row =
        ResultRow.of(instance, figures, posed.problem().arithmetic(), String.join("; ", sentences))
            .with("vacuous", Boolean.toString(vacuous))
            .with("left_out", InertText.oneLine(String.join("; ", leftOut)));
    return Optional.of(new RowAnswer(row, counterexample, remarks, Optional.empty()));
  }

  @Override
  public void answered(int index, RegionResult asked) {
    add(asked.result(), OptionalInt.of(index));
  }

  private ResultRow.Figures ask(Posed posed, Options options) {
    Result result = posed.ask(options).result();
    add(result, OptionalInt.empty());
    sentences.addAll(result.notes());
    explain(result, "the region");
    return ResultRow.Figures.of(result);
  }

  private ResultRow.Figures survey(Posed posed, Options options) {
    Survey survey = posed.survey(options, this);
    cancelled |= survey.leftOut() > 0;
    sentences.add(count(survey.tally(), posed.problem().question()));
    if (counterexample.isPresent()) {
      sentences.add(
          "sample " + counterexample.get().sample().orElseThrow() + RowConsistency.FIRST_SAMPLE);
    }
    sentences.addAll(Words.notes(survey));
    survey
        .worst()
        .ifPresent(
            worst -> explain(worst.answer().result(), "the region of sample " + worst.index()));
    return ResultRow.Figures.of(survey);
  }

  private void add(Result result, OptionalInt sample) {
    cancelled |= result.reason().equals(Optional.of(Reason.CANCELLED));
    vacuous &= result.vacuous();
    leftOut = result.leftOut();
    if (counterexample.isEmpty()) {
      counterexample =
          result.counterexample().map(witness -> new CounterexampleFolder.Entry(witness, sample));
    }
  }

  /** Says why a verdict is unknown, and what may help. */
  private void explain(Result result, String subject) {
    result.reason().ifPresent(reason -> sentences.add(reason.description()));
    sentences.addAll(RowAdvice.on(instance, result, subject, remarks));
  }

  private static String count(Tally tally, Question question) {
    String start = tally.equivalent() + " of " + Numbers.count(tally.total(), "sample", "samples");
    return question instanceof Question.HowFar
        ? start + " within the gap"
        : start + " proved, " + tally.different() + " different, " + tally.unknown() + " unknown";
  }
}
