package org.hexagondiff.app.report.reply;

import java.io.IOException;
import java.io.PrintStream;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import org.hexagondiff.Options;
import org.hexagondiff.Parting;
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
import org.hexagondiff.app.report.Gated;
import org.hexagondiff.app.report.Problem;
import org.hexagondiff.app.report.Totals;
import org.hexagondiff.app.report.Words;
import org.hexagondiff.app.report.html.Page;
import org.hexagondiff.app.report.json.Json;
import org.hexagondiff.app.report.text.ResultText;
import org.jspecify.annotations.Nullable;

/** The reply of {@code check} and {@code bound}: about one region, or all the samples' together. */
public final class SearchReply implements Reply {
  /**
   * The time that is left for what only explains an answer, and is worked out when it is shown.
   *
   * @param parting for finding where the models part
   * @param report for a report's layers
   */
  public record Leftover(Options parting, Options report) {}

  private final Problem problem;
  private final Leftover leftover;
  private final Answer answer;
  private final Totals totals;
  private final List<String> notes;
  private final Optional<Advice> advice;
  private final @Nullable Survey survey;
  private final Optional<Gated> gated;

  /** The only search, or that of the worst sample if any began. */
  private final @Nullable RegionResult shown;

  private Optional<Parting> parting = Optional.empty();
  private boolean partingSought;

  /** The advice says what to do next, if the question is open. */
  public SearchReply(
      Problem problem, RegionResult only, Optional<Advice> advice, Leftover leftover) {
    this.leftover = leftover;
    this.problem = problem;
    this.advice = advice;
    answer = Claims.answer(problem.question(), only.result());
    totals = Totals.of(only.result());
    notes = only.result().notes();
    survey = null;
    gated = Optional.empty();
    shown = only;
  }

  public SearchReply(
      Problem problem,
      Survey survey,
      Optional<Gated> gated,
      Optional<Advice> advice,
      Leftover leftover) {
    this.leftover = leftover;
    this.problem = problem;
    this.advice = advice;
    this.survey = survey;
    this.gated = gated;
    answer = Claims.answer(problem.question(), survey, gated);
    totals = Totals.of(survey);
    notes = Words.notes(survey);
    if (gated.isPresent()) {
      gated.get().unseen().ifPresent(unseen -> notes.add(0, unseen));
    }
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
    if (hasFigures()) {
      text.totals(totals.bound(), totals.boundEvaluated(), totals.found(), totals.effort());
    } else {
      text.totals(totals.effort());
    }
    if (totals.verdict() == Verdict.DIFFERENT) {
      String whose = survey == null ? "" : " for sample " + survey.worst().orElseThrow().index();
      text.counterexample(whose, result().counterexample().orElseThrow());
      out.flush();
      parting().ifPresent(text::parting);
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
    if (gated.isPresent()) {
      json.gate(gated.get());
    }
    if (parting().isPresent()) {
      json.parting(parting().get());
    }
    Optional<Witness> worst = survey == null ? result().worst() : survey.furthest();
    if (worst.isPresent() && (measures() || (survey == null && isBrokenByFloat32()))) {
      json.witness("worst", worst.get());
    }
    if (advice.isPresent()) {
      json.next(advice.get());
    }
    json.problem(problem);
  }

  @Override
  public String html() throws IOException {
    Page page = new Page(answer, Claims.limit(problem.question()));
    parting().ifPresent(page::parting);
    page.notes(notes);
    advice.ifPresent(page::advice);
    gated.ifPresent(page::gate);
    if (hasFigures()) {
      page.interval(problem.question(), totals.found(), totals.bound());
    }
    page.problem(problem);
    page.fact("Time", totals.effort());
    if (survey != null && survey.tally().total() > 1) {
      page.samples(problem.question(), survey.briefs());
      survey
          .worst()
          .ifPresent(
              worst ->
                  page.worstSample(worst.index(), Claims.answer(problem.question(), result())));
    }
    if (shown != null) {
      page.regionResult(problem, shown, hasFigures(), leftover.report());
    }
    return page.html();
  }

  /** It takes runs of both models, which a caller that reads only the verdict does not wait for. */
  private synchronized Optional<Parting> parting() {
    if (!partingSought && totals.verdict() == Verdict.DIFFERENT) {
      parting = result().counterexample().orElseThrow().parting(leftover.parting());
    }
    partingSought = true;
    return parting;
  }

  /** Under top-1 the outputs that were measured may be those that the verdict leaves out. */
  private boolean hasFigures() {
    return !Claims.isAboutClasses(problem.question())
        || (shown != null && result().leftOut().isEmpty());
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
