package org.hexagondiff.cli.batch;

import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import org.hexagondiff.Arithmetic;
import org.hexagondiff.Result;
import org.hexagondiff.cli.shell.Arguments;

/**
 * One row of a results file.
 *
 * @param cells the text by column name, so that columns of other releases pass through a merge
 */
record Row(Outcome outcome, Map<String, String> cells) {
  /** Later releases may add columns at the end, but never rename, move or drop one. */
  static final List<String> COLUMNS =
      List.of(
          "id",
          "verdict",
          "seconds",
          "subproblems",
          "bound",
          "found",
          "expected",
          "message",
          "counterexample",
          "arithmetic",
          "kernels",
          "question");

  static Row of(
      Instance instance,
      Result result,
      Arithmetic arithmetic,
      String message,
      String counterexample) {
    Row row = start(instance, Outcome.of(result.verdict()), message);
    row.cells.put("seconds", microseconds(result.seconds()));
    row.cells.put("subproblems", Long.toString(result.subproblems()));
    row.cells.put("bound", number(result.bound()));
    row.cells.put("found", number(result.found()));
    row.cells.put("counterexample", counterexample);
    row.cells.put("arithmetic", Arguments.word(arithmetic));
    row.cells.put("kernels", result.kernels());
    return row;
  }

  static Row error(Instance instance, String message) {
    return start(instance, Outcome.ERROR, message);
  }

  /** Writes seconds as a plain decimal with six places. */
  static String microseconds(double seconds) {
    return BigDecimal.valueOf(Math.round(seconds * 1e6), 6).toPlainString();
  }

  Row expecting(String expected) {
    Map<String, String> copy = new HashMap<>(cells);
    copy.put("expected", expected);
    return new Row(outcome, copy);
  }

  String cell(String column) {
    return cells.getOrDefault(column, "");
  }

  String id() {
    return cell("id");
  }

  String message() {
    return cell("message");
  }

  String question() {
    return cell("question");
  }

  /** Returns whether the row may answer the question with this checksum, as far as is known. */
  boolean asks(String question) {
    return question.isEmpty() || question().isEmpty() || question.equals(question());
  }

  /** Returns the verification's time, or 0 if there is none to read. */
  double seconds() {
    try {
      return Double.parseDouble(cell("seconds").replace(',', '.'));
    } catch (NumberFormatException e) {
      return 0;
    }
  }

  /** Returns whether the verdict is the opposite of the expected one. */
  boolean contradicts() {
    Outcome expected = Outcome.parse(cell("expected")).orElse(Outcome.UNKNOWN);
    return outcome.isDecided() && expected.isDecided() && outcome != expected;
  }

  /** Returns the verdict for a person, with what speaks against it or explains it. */
  String describe() {
    return outcome.word()
        + (contradicts() ? ", but expected " + cell("expected") : "")
        + (message().isEmpty() ? "" : ": " + message());
  }

  private static Row start(Instance instance, Outcome outcome, String message) {
    Map<String, String> cells = new HashMap<>();
    cells.put("id", instance.id());
    cells.put("verdict", outcome.word());
    cells.put("expected", instance.expected());
    cells.put("message", Text.oneLine(message));
    cells.put("question", instance.fingerprint());
    return new Row(outcome, cells);
  }

  /** Every digit is kept, as a shortened bound could fall below the proven one. */
  private static String number(OptionalDouble value) {
    return value.isPresent() && Double.isFinite(value.getAsDouble())
        ? Double.toString(value.getAsDouble())
        : "";
  }
}
