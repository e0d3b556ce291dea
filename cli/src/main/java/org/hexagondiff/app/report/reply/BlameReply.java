package org.hexagondiff.app.report.reply;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.io.IOException;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Collectors;
import org.hexagondiff.Blame;
import org.hexagondiff.Blame.Keep.Status;
import org.hexagondiff.Difference;
import org.hexagondiff.app.report.Answer;
import org.hexagondiff.app.report.Claims;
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
      List.of("name", "kind", "nodes", "share (estimate)", "found (estimate)", "bound (proved)");
  private static final String LEGEND =
      "Each row is the difference that one change causes alone. It goes away if all its nodes, which are the first model's, are kept.";

  /** The terminal shows so many culprits. */
  private static final int SHOWN = 20;

  /** It cuts longer names, which the JSON, the report and keep have whole. */
  private static final int WIDEST = 64;

  @Override
  public Answer answer() {
    if (blame.unexplained().isEmpty()) {
      return new Answer(Answer.Kind.UNKNOWN, "stopped before the parts could be ranked");
    }
    if (blame.keep().isPresent() && blame.keep().get().status() == Status.NOT_FOUND) {
      return new Answer(Answer.Kind.UNKNOWN, "no nodes to keep were found; " + finding());
    }
    return new Answer(Answer.Kind.RANKED, finding());
  }

  private String finding() {
    if (blame.mostlyUnexplained()) {
      return "the largest part of the difference, "
          + (Numbers.down(blame.unexplained()) + ", is unexplained");
    } else if (blame.culprits().isEmpty()) {
      return "no change was found that makes a difference";
    }
    Blame.Culprit first = blame.culprits().get(0);
    return ("the largest share of the difference, an estimated " + share(first))
        + (", is due to " + first.name())
        + (first.name().equals(first.node()) ? "" : ", at node " + first.node());
  }

  /** What is known of the repaired model, and of which model and runtime. */
  private String outcome(Blame.Keep keep) {
    String claim = Claims.claim(problem.question());
    String repaired = "the second model with these nodes as in the first";
    String next = " A converter may make another model of them, so check its file.";
    return switch (keep.status()) {
      case UNNEEDED -> "Proved for the second model as it is, as check would: " + claim + ".";
      case PROVED ->
          ("Proved for " + repaired + ", in real numbers and with each rounding to the nearest, ")
              + ("not for a runtime: " + claim + "." + next);
      case MEASURED ->
          keep.nodes().isEmpty()
              ? "Only measured, not proved, for the second model as it is: " + claim + "."
              : "Only measured, not proved, for " + repaired + ": " + claim + "." + next;
      case NOT_FOUND ->
          "No nodes were found with which "
              + claim
              + ". The time ran out, or the cause is no ranked change: it may be a runtime's own arithmetic, which check tells.";
    };
  }

  private static String cell(String text) {
    String line = Words.printable(text);
    return line.length() <= WIDEST
        ? line
        : line.substring(0, line.offsetByCodePoints(WIDEST - 2, -1)) + "...";
  }

  /** A list that Python and JSON both read. */
  private static String pasted(Blame.Keep keep) {
    return keep.nodes().stream()
        .map(node -> '"' + new String(JsonStringEncoder.getInstance().quoteAsString(node)) + '"')
        .collect(Collectors.joining(", ", "[", "]"));
  }

  private static String cost(Blame.Keep keep) {
    return Numbers.count(keep.nodes().size(), "node", "nodes")
        + String.format(Locale.ROOT, ", whose weights take %,d bytes in float32", keep.bytes());
  }

  private Optional<Blame.Keep> found() {
    return blame.keep().filter(keep -> keep.status() != Status.NOT_FOUND);
  }

  @Override
  public void print(PrintStream out) {
    ResultText text = new ResultText(out, problem);
    text.headline(answer(), notes());
    Totals all = Totals.of(blame.total());
    text.totals(all.bound(), all.boundEvaluated(), all.found(), all.effort());
    if (!blame.culprits().isEmpty()) {
      printCulprits(out);
    }
    if (blame.keep().isPresent()) {
      out.println();
      found().ifPresent(keep -> out.println("keep = " + Words.printable(pasted(keep))));
      found()
          .filter(keep -> !keep.nodes().isEmpty())
          .ifPresent(keep -> out.println("  " + cost(keep) + "."));
      out.println("  " + outcome(blame.keep().get()));
    }
  }

  private void printCulprits(PrintStream out) {
    TextTable table = new TextTable(HEADING.size()).row(HEADING.toArray(new String[0]));
    for (List<String> row : rows().stream().limit(SHOWN).toList()) {
      table.row(row.stream().map(BlameReply::cell).toArray(String[]::new));
    }
    out.println();
    table.print(out);
    if (blame.culprits().size() > SHOWN) {
      out.println("  --json and --report have " + (blame.culprits().size() - SHOWN) + " more.");
    }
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
      json.texts("nodes", culprit.nodes());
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
    generator.writeFieldName("keep");
    if (found().isPresent()) {
      String[] nodes = found().get().nodes().toArray(new String[0]);
      generator.writeArray(nodes, 0, nodes.length);
      generator.writeNumberField("keep_bytes", found().get().bytes());
    } else {
      generator.writeNull();
      generator.writeNullField("keep_bytes");
    }
    generator.writeStringField(
        "keep_status",
        blame.keep().map(keep -> keep.status().name().toLowerCase(Locale.ROOT)).orElse(null));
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
    if (blame.keep().isPresent()) {
      List<List<String>> rows =
          found().map(keep -> List.of(pasted(keep), cost(keep))).stream().toList();
      page.table(
          "Nodes to keep in float", outcome(blame.keep().get()), List.of("keep", "cost"), rows);
    }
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
              String.join(", ", culprit.nodes()),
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
          "The listed changes do not account for a difference of "
              + (Numbers.down(blame.unexplained()) + "."));
    }
    if (!blame.unmatched().isEmpty()) {
      notes.add(
          "These parts have no counterpart in the first model, and are not ranked: "
              + (String.join(", ", blame.unmatched()) + "."));
    }
    return notes;
  }

  private static String share(Blame.Culprit culprit) {
    return String.format(Locale.ROOT, "%.1f%%", 100 * culprit.share());
  }
}
