package org.hexagondiff.app.report.reply;

import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import org.hexagondiff.Difference;
import org.hexagondiff.Options;
import org.hexagondiff.Question;
import org.hexagondiff.Reason;
import org.hexagondiff.RegionResult;
import org.hexagondiff.Result;
import org.hexagondiff.Survey;
import org.hexagondiff.Verdict;
import org.hexagondiff.Witness;
import org.hexagondiff.app.report.Advice;
import org.hexagondiff.app.report.Answer;
import org.hexagondiff.app.report.Claims;
import org.hexagondiff.app.report.Problem;
import org.hexagondiff.app.report.Totals;
import org.hexagondiff.app.report.Words;
import org.hexagondiff.app.report.html.Page;
import org.hexagondiff.app.report.json.Json;
import org.hexagondiff.app.report.text.ResultText;
import org.jspecify.annotations.Nullable;

/** The reply of {@code check} and {@code bound}: about one region, or all the samples' together. */
public final class SearchReply implements Reply {
  private final Problem problem;
  private final Options report;
  private final Answer answer;
  private final Totals totals;
  private final List<String> notes;
  private final Optional<Advice> advice;
  private final @Nullable Survey survey;

  /** The only search, or that of the worst sample if any began. */
  private final @Nullable RegionResult shown;

  /** The advice says what to do next, if the question is open. The options limit the report. */
  public SearchReply(Problem problem, RegionResult only, Optional<Advice> advice, Options report) {
    this.report = report;
    this.problem = problem;
    this.advice = advice;
    answer = Claims.answer(problem.question(), only.result());
    totals = Totals.of(only.result());
    notes = only.result().notes();
    survey = null;
    shown = only;
  }

  public SearchReply(Problem problem, Survey survey, Optional<Advice> advice, Options report) {
    this.report = report;
    this.problem = problem;
    this.advice = advice;
    this.survey = survey;
    answer = Claims.answer(problem.question(), survey);
    totals = Totals.of(survey);
    notes = Words.notes(survey);
    shown = survey.worst().isPresent() ? survey.worst().get().answer() : null;
  }

  @Override
  public Answer answer() {
    return answer;
  }

  @Override
  public OptionalDouble bound() {
    return totals.bound();
  }

  @Override
  public void print(PrintStream out) {
    ResultText text = new ResultText(out, problem);
    text.headline(answer, notes);
    text.totals(totals.bound(), totals.boundEvaluated(), totals.found(), totals.effort());
    if (totals.verdict() == Verdict.DIFFERENT) {
      String whose = survey == null ? "" : " for sample " + survey.worst().orElseThrow().index();
      text.counterexample(whose, result().counterexample().orElseThrow());
    } else if (survey == null && measures()) {
      text.intervals(result().outputs());
    } else if (survey == null && isBrokenByFloat32()) {
      text.float32Input(result().worst().orElseThrow());
    }
    if (advice.isPresent()) {
      text.advice(advice.get());
    }
  }

  @Override
  public void write(Json json) throws IOException {
    if (survey == null) {
      json.result(result());
    } else {
      json.survey(survey);
    }
    Optional<Witness> worst = survey == null ? result().worst() : survey.furthest();
    if (worst.isPresent() && (measures() || (survey == null && isBrokenByFloat32()))) {
      json.witness("worst", worst.get());
    }
    if (advice.isPresent()) {
      json.generator().writeStringField("next", advice.get().command());
    }
    json.problem(problem);
  }

  @Override
  public String html() throws IOException {
    Page page = new Page(answer, Claims.limit(problem.question()));
    page.notes(notes);
    advice.ifPresent(page::advice);
    page.interval(problem.question(), totals.found(), totals.bound());
    page.problem(problem);
    page.fact("Search", totals.effort());
    if (survey != null) {
      page.intervals("Samples", "Sample", intervals(survey));
      survey
          .worst()
          .ifPresent(
              worst ->
                  page.worstSample(worst.index(), Claims.answer(problem.question(), result())));
    }
    if (shown != null) {
      page.regionResult(problem, shown, report);
    }
    return page.html();
  }

  private List<Difference> intervals(Survey samples) {
    List<Difference> intervals = new ArrayList<>();
    for (Survey.Brief brief : samples.briefs()) {
      String word = Words.of(Claims.kind(problem.question(), brief.verdict(), brief.bound()));
      intervals.add(new Difference(brief.index() + ": " + word, brief.found(), brief.bound()));
    }
    return intervals;
  }

  private Result result() {
    return Objects.requireNonNull(shown).result();
  }

  private boolean measures() {
    return problem.question() instanceof Question.HowFar;
  }

  private boolean isBrokenByFloat32() {
    return totals.reason().orElse(null) == Reason.FLOAT32;
  }
}
