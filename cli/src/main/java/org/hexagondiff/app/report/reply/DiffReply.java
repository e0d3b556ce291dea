package org.hexagondiff.app.report.reply;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import org.hexagondiff.Diff;
import org.hexagondiff.app.report.Answer;
import org.hexagondiff.app.report.Numbers;
import org.hexagondiff.app.report.Words;
import org.hexagondiff.app.report.html.Page;
import org.hexagondiff.app.report.json.Json;
import org.hexagondiff.app.report.text.ResultText;
import org.hexagondiff.app.report.text.TextTable;

/**
 * The reply of {@code diff}.
 *
 * @param firstName what the first model is called
 * @param secondName what the second is called
 * @param samples the name of the samples that were run; empty for seeded inputs
 * @param diff what came of it
 */
public record DiffReply(String firstName, String secondName, String samples, Diff diff)
    implements Reply {
  private static final List<String> CHANGES = List.of("first", "second", "kind", "size", "change");
  private static final List<String> LAYERS = List.of("after", "difference", "largest value");

  /** The most rows of a table in the terminal. */
  private static final int SHOWN = 40;

  private static final int DIGITS = 3;

  @Override
  public Answer answer() {
    String inputs =
        diff.conditions().isEmpty()
            ? " for every input"
            : " for every input in which " + String.join(", and ", diff.conditions());
    return switch (diff.verdict()) {
      case IDENTICAL -> new Answer(Answer.Kind.IDENTICAL, "the same real function" + inputs);
      case ROUNDED ->
          new Answer(
              Answer.Kind.ROUNDED,
              ("the same graph" + inputs + ", with every number within ")
                  + (number(diff.tolerance()) + " of the first's, relative to its size"));
      case CHANGED -> new Answer(Answer.Kind.CHANGED, String.join(", ", diff.summary()));
      case UNKNOWN ->
          new Answer(
              Answer.Kind.UNKNOWN,
              diff.changes().isEmpty()
                  ? "stopped before the graphs were lined up"
                  : "the graphs could not be lined up, and no difference was seen");
    };
  }

  @Override
  public void print(PrintStream out) {
    ResultText.headline(out, answer(), notes());
    TextTable totals = new TextTable(2);
    for (List<String> fact : facts()) {
      totals.row(Words.printable(fact.get(0)), Words.printable(fact.get(1)));
    }
    totals.print(out);
    print(out, CHANGES, changeRows());
    if (!diff.isUnchanged()) {
      // Layers before the first difference would only push it out of sight.
      int start = 0;
      while (start < diff.layers().size() && diff.layers().get(start).difference() == 0) {
        start++;
      }
      print(out, LAYERS, layerRows(diff.layers().subList(start, diff.layers().size())));
    }
  }

  private static void print(PrintStream out, List<String> heading, List<List<String>> rows) {
    if (rows.isEmpty()) {
      return;
    }
    TextTable table = new TextTable(heading.size()).row(heading.toArray(new String[0]));
    for (List<String> row : rows.subList(0, Math.min(SHOWN, rows.size()))) {
      table.row(row.stream().map(Words::printable).toArray(String[]::new));
    }
    out.println();
    table.print(out);
    if (rows.size() > SHOWN) {
      out.println("  and " + (rows.size() - SHOWN) + " more, which the JSON lists");
    }
  }

  @Override
  public void write(Json json) throws IOException {
    JsonGenerator generator = json.generator();
    generator.writeStringField("verdict", answer().word());
    json.texts("summary", diff.summary());
    generator.writeArrayFieldStart("changes");
    for (Diff.Change change : diff.changes()) {
      generator.writeStartObject();
      generator.writeStringField("kind", Words.of(change.kind()));
      json.texts("first", change.firstNodes());
      json.texts("second", change.secondNodes());
      generator.writeStringField("description", change.description());
      json.number("size", change.size());
      generator.writeEndObject();
    }
    generator.writeEndArray();
    json.texts("conditions", diff.conditions());
    json.texts("notes", notes());
    generator.writeNumberField("tolerance", diff.tolerance());
    generator.writeNumberField("deviation", diff.deviation());
    generator.writeNumberField("runs", diff.runs());
    write(json, "layers", diff.layers());
    write(json, "outputs", diff.outputs());
    generator.writeNumberField("seconds", diff.seconds());
  }

  private static void write(Json json, String name, List<Diff.Apart> tensors) throws IOException {
    JsonGenerator generator = json.generator();
    generator.writeArrayFieldStart(name);
    for (Diff.Apart apart : tensors) {
      generator.writeStartObject();
      generator.writeStringField("first", apart.firstNode());
      generator.writeStringField("second", apart.secondNode());
      json.number("difference", OptionalDouble.of(apart.difference()));
      generator.writeNumberField("size", apart.size());
      generator.writeEndObject();
    }
    generator.writeEndArray();
  }

  @Override
  public String html() throws IOException {
    Page page = new Page(answer(), OptionalDouble.empty());
    page.notes(notes());
    page.fact("First", firstName);
    page.fact("Second", secondName);
    for (List<String> fact : facts()) {
      page.fact(Page.capitalised(fact.get(0)), fact.get(1));
    }
    if (!diff.changes().isEmpty()) {
      boolean sure = diff.verdict() == Diff.Verdict.CHANGED;
      page.table(
          sure ? "Changes" : "What could not be lined up",
          "In the order of the first graph. The size is the most by which a number moved.",
          CHANGES,
          changeRows());
    }
    if (!diff.layers().isEmpty()) {
      page.table(
          "Difference layer by layer",
          "The largest that the runs showed. It is no bound.",
          LAYERS,
          layerRows(diff.layers()));
    }
    return page.html();
  }

  private List<String> notes() {
    List<String> notes = new ArrayList<>(diff.notes());
    if (diff.verdict() == Diff.Verdict.ROUNDED) {
      notes.add(0, "This is no bound on the outputs: rounding can grow from layer to layer.");
    } else if (!diff.isUnchanged() && !diff.conditions().isEmpty()) {
      notes.add("The models are compared where " + String.join(", and ", diff.conditions()) + ".");
    }
    return notes;
  }

  private List<List<String>> facts() {
    List<List<String>> facts = new ArrayList<>();
    if (diff.verdict() == Diff.Verdict.ROUNDED) {
      facts.add(List.of("largest rounding", number(diff.deviation())));
    }
    if (diff.runs() > 0) {
      String inputs =
          samples.isEmpty()
              ? Numbers.count(diff.runs(), "seeded input", "seeded inputs")
              : Numbers.count(diff.runs(), "sample", "samples") + " of " + samples;
      facts.add(List.of("run on", inputs));
    }
    for (Diff.Apart output : diff.outputs()) {
      facts.add(
          List.of(
              "difference in " + output.firstNode(),
              number(output.difference()) + ", in values up to " + number(output.size())));
    }
    facts.add(List.of("time", Numbers.seconds(diff.seconds())));
    return facts;
  }

  private List<List<String>> changeRows() {
    List<List<String>> rows = new ArrayList<>();
    for (Diff.Change change : diff.changes()) {
      rows.add(
          List.of(
              nodes(change.firstNodes()),
              nodes(change.secondNodes()),
              Words.of(change.kind()),
              change.size().isPresent() ? number(change.size().getAsDouble()) : "-",
              change.description()));
    }
    return rows;
  }

  private static List<List<String>> layerRows(List<Diff.Apart> layers) {
    List<List<String>> rows = new ArrayList<>();
    for (Diff.Apart layer : layers) {
      rows.add(List.of(layer.firstNode(), number(layer.difference()), number(layer.size())));
    }
    return rows;
  }

  private static String nodes(List<String> names) {
    return names.isEmpty() ? "-" : String.join(" + ", names);
  }

  private static String number(double value) {
    return Double.isFinite(value) ? Numbers.nearest(value, DIGITS) : "infinite";
  }
}
