package org.hexagondiff.report.reply;

import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import org.hexagondiff.Difference;
import org.hexagondiff.Survey;
import org.hexagondiff.report.Answer;
import org.hexagondiff.report.Claims;
import org.hexagondiff.report.Topic;
import org.hexagondiff.report.Words;
import org.hexagondiff.report.html.Page;
import org.hexagondiff.report.json.Json;
import org.hexagondiff.report.text.ResultText;

/**
 * The reply about the regions of all samples together.
 *
 * @param topic what was asked
 * @param survey what came of it
 */
public record SurveyReply(Topic topic, Survey survey) implements Reply {
  @Override
  public Answer answer() {
    return Claims.answer(topic.question(), survey);
  }

  @Override
  public void print(PrintStream out) {
    out.println(answer().line());
    new ResultText(out, topic).totals(survey.bound(), survey.found(), effort());
  }

  @Override
  public void write(Json json) throws IOException {
    json.survey(survey);
    json.topic(topic);
  }

  @Override
  public String html() throws IOException {
    Page page = new Page(answer(), Claims.limit(topic.question()));
    page.interval(survey.found(), survey.bound());
    page.topic(topic);
    page.fact("Search", effort());
    page.samples(intervals());
    if (survey.worst().isPresent()) {
      Survey.Entry worst = survey.worst().get();
      page.worstSample(worst.index(), Claims.answer(topic.question(), worst.inquiry().result()));
      page.inquiry(topic, worst.inquiry());
    }
    return page.html();
  }

  private List<Difference> intervals() {
    List<Difference> intervals = new ArrayList<>();
    for (Survey.Brief brief : survey.briefs()) {
      String word = Words.of(Claims.kind(topic.question(), brief.verdict(), brief.bound()));
      intervals.add(new Difference(brief.index() + ": " + word, brief.found(), brief.bound()));
    }
    return intervals;
  }

  private String effort() {
    return Words.effort(survey.subproblems(), survey.seconds(), survey.kernels());
  }
}
