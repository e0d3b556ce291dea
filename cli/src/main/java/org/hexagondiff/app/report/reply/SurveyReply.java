package org.hexagondiff.app.report.reply;

import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import org.hexagondiff.Difference;
import org.hexagondiff.Question;
import org.hexagondiff.Survey;
import org.hexagondiff.Verdict;
import org.hexagondiff.Witness;
import org.hexagondiff.app.report.Advice;
import org.hexagondiff.app.report.Answer;
import org.hexagondiff.app.report.Claims;
import org.hexagondiff.app.report.Problem;
import org.hexagondiff.app.report.Words;
import org.hexagondiff.app.report.html.Page;
import org.hexagondiff.app.report.json.Json;
import org.hexagondiff.app.report.text.ResultText;

/**
 * The reply about the regions of all samples together.
 *
 * @param problem what was asked
 * @param survey what came of it
 * @param advice what to do next, if the question is open
 */
public record SurveyReply(Problem problem, Survey survey, Optional<Advice> advice)
    implements Reply {
  @Override
  public Answer answer() {
    return Claims.answer(problem.question(), survey);
  }

  @Override
  public OptionalDouble bound() {
    return survey.bound();
  }

  @Override
  public void print(PrintStream out) {
    ResultText text = new ResultText(out, problem);
    text.headline(answer(), Words.notes(survey));
    text.totals(survey.bound(), survey.found(), effort());
    if (survey.verdict() == Verdict.DIFFERENT) {
      Survey.Entry worst = survey.worst().orElseThrow();
      Witness witness = worst.answer().result().counterexample().orElseThrow();
      text.counterexample(" for sample " + worst.index(), witness);
    }
    if (advice.isPresent()) {
      text.advice(advice.get());
    }
  }

  @Override
  public void write(Json json) throws IOException {
    json.survey(survey);
    if (problem.question() instanceof Question.HowFar && survey.furthest().isPresent()) {
      json.witness("worst", survey.furthest().get());
    }
    if (advice.isPresent()) {
      json.generator().writeStringField("next", advice.get().command());
    }
    json.problem(problem);
  }

  @Override
  public String html() throws IOException {
    Page page = new Page(answer(), Claims.limit(problem.question()));
    page.notes(Words.notes(survey));
    advice.ifPresent(page::advice);
    page.interval(problem.question(), survey.found(), survey.bound());
    page.problem(problem);
    page.fact("Search", effort());
    page.intervals("Samples", "Sample", intervals());
    if (survey.worst().isPresent()) {
      Survey.Entry worst = survey.worst().get();
      page.worstSample(worst.index(), Claims.answer(problem.question(), worst.answer().result()));
      page.regionResult(problem, worst.answer());
    }
    return page.html();
  }

  private List<Difference> intervals() {
    List<Difference> intervals = new ArrayList<>();
    for (Survey.Brief brief : survey.briefs()) {
      String word = Words.of(Claims.kind(problem.question(), brief.verdict(), brief.bound()));
      intervals.add(new Difference(brief.index() + ": " + word, brief.found(), brief.bound()));
    }
    return intervals;
  }

  private String effort() {
    return Words.effort(survey.subproblems(), survey.seconds(), survey.kernels());
  }
}
