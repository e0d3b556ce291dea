package org.hexagondiff.app.report.reply;

import java.io.IOException;
import java.io.PrintStream;
import java.util.Optional;
import java.util.OptionalDouble;
import org.hexagondiff.Question;
import org.hexagondiff.Reason;
import org.hexagondiff.RegionResult;
import org.hexagondiff.Result;
import org.hexagondiff.app.report.Advice;
import org.hexagondiff.app.report.Answer;
import org.hexagondiff.app.report.Claims;
import org.hexagondiff.app.report.Problem;
import org.hexagondiff.app.report.Words;
import org.hexagondiff.app.report.html.Page;
import org.hexagondiff.app.report.json.Json;
import org.hexagondiff.app.report.text.ResultText;

/**
 * The reply about one region or query.
 *
 * @param problem what was asked
 * @param asked what came of it
 * @param advice what to do next, if the question is open
 */
public record RegionReply(Problem problem, RegionResult asked, Optional<Advice> advice)
    implements Reply {
  @Override
  public Answer answer() {
    return Claims.answer(problem.question(), asked.result());
  }

  @Override
  public OptionalDouble bound() {
    return asked.result().bound();
  }

  @Override
  public void print(PrintStream out) {
    Result result = asked.result();
    ResultText text = new ResultText(out, problem);
    text.headline(answer(), result.notes());
    text.totals(result.bound(), result.found(), effort());
    if (problem.question() instanceof Question.HowFar) {
      text.intervals(result.outputs());
    } else if (isBrokenByFloat32()) {
      text.float32Input(result.worst().orElseThrow());
    }
    if (result.counterexample().isPresent()) {
      text.counterexample("", result.counterexample().get());
    }
    if (advice.isPresent()) {
      text.advice(advice.get());
    }
  }

  @Override
  public void write(Json json) throws IOException {
    Result result = asked.result();
    json.result(result);
    if ((problem.question() instanceof Question.HowFar || isBrokenByFloat32())
        && result.worst().isPresent()) {
      json.witness("worst", result.worst().get());
    }
    if (advice.isPresent()) {
      json.generator().writeStringField("next", advice.get().command());
    }
    json.problem(problem);
  }

  @Override
  public String html() throws IOException {
    Page page = new Page(answer(), Claims.limit(problem.question()));
    page.notes(asked.result().notes());
    advice.ifPresent(page::advice);
    page.interval(problem.question(), asked.result().found(), asked.result().bound());
    page.problem(problem);
    page.fact("Search", effort());
    page.regionResult(problem, asked);
    return page.html();
  }

  private boolean isBrokenByFloat32() {
    return asked.result().reason().orElse(null) == Reason.FLOAT32;
  }

  private String effort() {
    Result result = asked.result();
    return Words.effort(result.subproblems(), result.seconds(), result.kernels());
  }
}
