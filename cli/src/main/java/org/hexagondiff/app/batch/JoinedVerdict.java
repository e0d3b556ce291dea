package org.hexagondiff.app.batch;

import java.io.IOException;
import java.io.PrintStream;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import org.hexagondiff.Division;
import org.hexagondiff.Verdict;
import org.hexagondiff.app.batch.results.ResultRow;
import org.hexagondiff.app.batch.results.RowVerdict;
import org.hexagondiff.app.report.Answer;
import org.hexagondiff.app.report.Claims;
import org.hexagondiff.app.report.Numbers;
import org.hexagondiff.app.report.Problem;
import org.hexagondiff.app.report.Words;
import org.hexagondiff.app.report.json.Json;
import org.hexagondiff.app.report.text.ResultText;

/**
 * The verdict on a question that was split.
 *
 * @param bound the proven limit of the difference over the whole region
 * @param parts how many there are, without those that were split again
 * @param open the ids of those that are not proved
 * @param rows the results, in the list's order
 * @param caveats what the verdict does and does not cover
 */
public record JoinedVerdict(
    Problem problem,
    Verdict verdict,
    OptionalDouble bound,
    int parts,
    List<String> open,
    List<ResultRow> rows,
    Division.Caveats caveats) {
  private static final int MAX_NAMED = 10;

  /** Prints it for a person. */
  public void print(PrintStream out) {
    Answer answer = new Answer(Answer.Kind.valueOf(verdict.name()), statement());
    out.println(answer.in(problem.arithmetic()).line());
    caveats.notes().forEach(note -> out.println("note: " + Words.printable(note)));
    String effort = Numbers.seconds(seconds());
    double longest = rows.stream().mapToDouble(ResultRow::seconds).max().orElse(0);
    new ResultText(out, problem)
        .totals(
            bound, false, found(), effort + ", the longest part in " + Numbers.seconds(longest));
    if (verdict == Verdict.UNKNOWN) {
      out.println();
      for (String id : open.subList(0, Math.min(open.size(), MAX_NAMED))) {
        String state =
            rows.stream()
                .filter(row -> row.id().equals(id))
                .findAny()
                .map(ResultRow::describe)
                .orElse("no result");
        out.println("  " + id + ": " + state);
      }
      if (open.size() > MAX_NAMED) {
        out.println("  and " + (open.size() - MAX_NAMED) + " more, which --json prints");
      }
      out.println(
          "next: batch --resume runs a part that has no result, and split DIR --part ID cuts one that is too hard");
    }
  }

  /** Writes the fields of its JSON object. */
  public void write(Json json) throws IOException {
    json.generator().writeStringField("verdict", Words.of(verdict));
    json.number("bound", bound);
    json.number("found", found());
    json.generator().writeNumberField("subproblems", subproblems());
    json.generator().writeNumberField("seconds", seconds());
    json.generator().writeStringField("arithmetic", Words.of(problem.arithmetic()));
    json.runtimes(problem.models());
    json.generator().writeNumberField("parts", parts);
    json.texts("open", open);
    json.generator().writeBooleanField("vacuous", caveats.vacuous());
    json.texts("notes", caveats.notes());
    if (different().isPresent()) {
      json.generator().writeStringField("different", different().get().id());
    }
  }

  private String statement() {
    String claim = Claims.claim(problem.question());
    return switch (verdict) {
      case EQUIVALENT ->
          "proved that "
              + claim
              + ", in "
              + Numbers.count(parts, "part", "parts")
              + " that cover the region";
      case DIFFERENT -> {
        ResultRow row = different().orElseThrow();
        String file = row.cell("counterexample");
        yield row.id()
            + " has a counterexample"
            + (file.isEmpty()
                ? ", which batch saves with --counterexamples"
                : ", saved as " + file);
      }
      case UNKNOWN ->
          (parts - open.size()) + " of " + parts + " parts proved; the property is that " + claim;
    };
  }

  private Optional<ResultRow> different() {
    return rows.stream().filter(row -> row.verdict() == RowVerdict.DIFFERENT).findFirst();
  }

  private OptionalDouble found() {
    return rows.stream().flatMapToDouble(row -> row.figure("found").stream()).max();
  }

  private long subproblems() {
    return (long) rows.stream().mapToDouble(row -> row.figure("subproblems").orElse(0)).sum();
  }

  private double seconds() {
    return rows.stream().mapToDouble(ResultRow::seconds).sum();
  }
}
