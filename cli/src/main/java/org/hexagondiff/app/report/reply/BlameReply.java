package org.hexagondiff.app.report.reply;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;
import org.hexagondiff.Blame;
import org.hexagondiff.Difference;
import org.hexagondiff.app.report.Answer;
import org.hexagondiff.app.report.Numbers;
import org.hexagondiff.app.report.Problem;
import org.hexagondiff.app.report.Totals;
import org.hexagondiff.app.report.Words;
import org.hexagondiff.app.report.html.Page;
import org.hexagondiff.app.report.json.Json;
import org.hexagondiff.app.report.text.ResultText;
import org.hexagondiff.app.report.text.TextTable;

/**
 * The reply of {@code blame}.
 *
 * @param problem what was asked
 * @param blame what came of it
 */
public record BlameReply(Problem problem, Blame blame) implements Reply {
  private static final List<String> HEADING =
      List.of("name", "kind", "node", "share (estimate)", "found (estimate)", "bound (proved)");
  private static final String LEGEND =
      "Each row is the difference that one part causes alone, with all others as in the first model.";

  @Override
  public Answer answer() {
    if (blame.unexplained().isEmpty()) {
      return new Answer(Answer.Kind.UNKNOWN, "stopped before the parts could be ranked");
    }
    if (blame.culprits().isEmpty()) {
      return new Answer(Answer.Kind.RANKED, "no weight tensor or rounding was found to differ");
    }
    Blame.Culprit first = blame.culprits().get(0);
    return new Answer(
        Answer.Kind.RANKED,
        ("the largest share of the difference, an estimated " + share(first))
            + (", is due to " + first.name()));
  }

  @Override
  public void print(PrintStream out) {
    ResultText text = new ResultText(out, problem);
    text.headline(answer(), notes());
    Totals all = Totals.of(blame.total());
    text.totals(all.bound(), all.boundEvaluated(), all.found(), all.effort());
    if (blame.culprits().isEmpty()) {
      return;
    }
    TextTable table = new TextTable(HEADING.size()).row(HEADING.toArray(new String[0]));
    for (List<String> row : rows()) {
      table.row(row.stream().map(Words::printable).toArray(String[]::new));
    }
    out.println();
    table.print(out);
    out.println("  " + LEGEND);
  }

  @Override
  public void write(Json json) throws IOException {
    JsonGenerator generator = json.generator();
    generator.writeArrayFieldStart("culprits");
    for (Blame.Culprit culprit : blame.culprits()) {
      generator.writeStartObject();
      generator.writeStringField("name", culprit.name());
      generator.writeStringField("kind", Words.of(culprit.kind()));
      generator.writeStringField("node", culprit.node());
      json.number("share", OptionalDouble.of(culprit.share()));
      json.number("found", OptionalDouble.of(culprit.found()));
      json.number("bound", culprit.bound());
      generator.writeEndObject();
    }
    generator.writeEndArray();
    json.number("bound", blame.total().bound());
    json.number("found", blame.total().found());
    json.number("unexplained", blame.unexplained());
    json.texts("unmatched", blame.unmatched());
    json.texts("proved", List.of("bound"));
    json.texts("estimates", List.of("share", "found", "unexplained"));
    json.texts("left_out", blame.total().leftOut());
    json.texts("notes", notes());
    json.problem(problem);
  }

  @Override
  public String html() throws IOException {
    Page page = new Page(answer(), OptionalDouble.empty());
    page.notes(notes());
    page.interval(problem.question(), blame.total().found(), blame.total().bound());
    page.problem(problem);
    page.table("Who is to blame", LEGEND, HEADING, rows());
    page.intervals(
        "Each part alone",
        "Part",
        blame.culprits().stream()
            .map(each -> new Difference(each.name(), OptionalDouble.of(each.found()), each.bound()))
            .toList());
    return page.html();
  }

  private List<List<String>> rows() {
    List<List<String>> rows = new ArrayList<>();
    for (Blame.Culprit culprit : blame.culprits()) {
      rows.add(
          List.of(
              culprit.name(),
              Words.of(culprit.kind()),
              culprit.node(),
              share(culprit),
              Numbers.down(OptionalDouble.of(culprit.found())),
              Numbers.up(culprit.bound())));
    }
    return rows;
  }

  private List<String> notes() {
    List<String> notes = new ArrayList<>(blame.total().notes());
    // Less than this is the rounding of the evaluation itself.
    if (blame.unexplained().orElse(0) > 1e-6 * blame.total().found().orElse(0)) {
      notes.add(
          "With every listed part restored, a difference of "
              + (Numbers.down(blame.unexplained()) + " was still found."));
    }
    if (!blame.unmatched().isEmpty()) {
      notes.add(
          "These weights have no counterpart in the first model, and are not ranked: "
              + (String.join(", ", blame.unmatched()) + "."));
    }
    return notes;
  }

  private static String share(Blame.Culprit culprit) {
    return String.format(Locale.ROOT, "%.1f%%", 100 * culprit.share());
  }
}
