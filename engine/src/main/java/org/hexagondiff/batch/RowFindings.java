package org.hexagondiff.batch;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import org.hexagondiff.Inquiry;
import org.hexagondiff.Options;
import org.hexagondiff.Question;
import org.hexagondiff.Reason;
import org.hexagondiff.Result;
import org.hexagondiff.Survey;
import org.hexagondiff.Tally;
import org.hexagondiff.batch.results.CounterexampleFolder;
import org.hexagondiff.batch.results.ResultRow;
import org.hexagondiff.report.Numbers;

/** Gathers what a row's searches found: one search, or one for each sample. */
final class RowFindings implements Survey.Listener {
  private final Set<String> sentences = new LinkedHashSet<>();
  private Optional<CounterexampleFolder.Entry> counterexample = Optional.empty();
  private boolean cancelled;

  /** Returns the row's figures, or nothing if a cancellation cut a search short. */
  Optional<ResultRow.Figures> search(PosedRow posed, boolean samples, Options options) {
    if (!samples) {
      Result result = posed.ask(options);
      result.reason().ifPresent(reason -> sentences.add(reason.description()));
      add(result, OptionalInt.empty());
      return cancelled ? Optional.empty() : Optional.of(ResultRow.Figures.of(result));
    }
    Survey survey =
        Survey.run(posed.models().pair(), posed.question(), posed.regions(), options, this);
    List<String> details = List.copyOf(sentences);
    sentences.clear();
    sentences.add(count(survey.tally(), posed.question()));
    survey.reason().ifPresent(reason -> sentences.add(reason.description()));
    sentences.addAll(details);
    return cancelled || survey.leftOut() > 0
        ? Optional.empty()
        : Optional.of(ResultRow.Figures.of(survey));
  }

  @Override
  public void answered(int index, Inquiry inquiry) {
    add(inquiry.result(), OptionalInt.of(index));
  }

  /** Returns that of the first sample that has one. */
  Optional<CounterexampleFolder.Entry> counterexample() {
    return counterexample;
  }

  /** Returns what explains or qualifies the verdict. */
  List<String> sentences() {
    return List.copyOf(sentences);
  }

  private void add(Result result, OptionalInt sample) {
    cancelled |= result.reason().equals(Optional.of(Reason.CANCELLED));
    if (counterexample.isEmpty() && result.counterexample().isPresent()) {
      counterexample =
          Optional.of(new CounterexampleFolder.Entry(result.counterexample().get(), sample));
      sample.ifPresent(index -> sentences.add("sample " + index + " is the first that differs"));
    }
  }

  private static String count(Tally tally, Question question) {
    String start = tally.equivalent() + " of " + Numbers.count(tally.total(), "sample", "samples");
    return question instanceof Question.HowFar
        ? start + " within the gap"
        : start + " proved, " + tally.different() + " different, " + tally.unknown() + " unknown";
  }
}
