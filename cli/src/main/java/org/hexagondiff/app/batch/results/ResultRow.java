package org.hexagondiff.app.batch.results;

import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import org.hexagondiff.Arithmetic;
import org.hexagondiff.Verdict;
import org.hexagondiff.app.batch.list.Instance;
import org.hexagondiff.app.report.Totals;
import org.hexagondiff.app.report.Words;

/**
 * One row of a results file.
 *
 * @param cells the text by column name, so that columns of other releases pass through a merge
 */
public record ResultRow(RowVerdict verdict, Map<String, String> cells) {
  /** Later releases may add columns at the end, but never rename, move or drop one. */
  public static final List<String> COLUMNS =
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
          "question",
          "vacuous",
          "left_out",
          "fingerprint");

  public static ResultRow of(
      Instance instance, Verdict verdict, Totals figures, Arithmetic arithmetic, String message) {
    ResultRow row = start(instance, RowVerdict.of(verdict), message);
    row.cells.put("seconds", microseconds(figures.seconds()));
    row.cells.put("subproblems", Long.toString(figures.subproblems()));
    row.cells.put("bound", number(figures.bound()));
    row.cells.put("found", number(figures.found()));
    row.cells.put("arithmetic", Words.of(arithmetic));
    row.cells.put("kernels", figures.kernels());
    return row;
  }

  public static ResultRow error(Instance instance, String message) {
    return start(instance, RowVerdict.ERROR, message);
  }

  /** Writes seconds as a plain decimal with six places. */
  static String microseconds(double seconds) {
    return BigDecimal.valueOf(Math.round(seconds * 1e6), 6).toPlainString();
  }

  /** Returns the row with one cell replaced. */
  public ResultRow with(String column, String cell) {
    Map<String, String> copy = new HashMap<>(cells);
    copy.put(column, cell);
    return new ResultRow(verdict, copy);
  }

  public String cell(String column) {
    return cells.getOrDefault(column, "");
  }

  public String id() {
    return cell("id");
  }

  public String message() {
    return cell("message");
  }

  /** Format 1 has none, and a row that 0.1.0 added to such a file has it as its question. */
  public Optional<RowFingerprint> fingerprint() {
    Optional<RowFingerprint> fingerprint = RowFingerprint.parse(cell("fingerprint"));
    return fingerprint.isPresent() ? fingerprint : RowFingerprint.parse(cell("question"));
  }

  /** Returns whether a release ran it that may have read its question otherwise. */
  public boolean isFromEarlierRelease() {
    Optional<RowFingerprint> fingerprint = fingerprint();
    return fingerprint.isPresent() && fingerprint.get().revision() < RowFingerprint.REVISION;
  }

  /** Returns the verification's time, or 0 if there is none to read. */
  public double seconds() {
    return figure("seconds").orElse(0);
  }

  /** Returns a column's number, if there is one to read. */
  public OptionalDouble figure(String column) {
    try {
      double figure = Double.parseDouble(cell(column).replace(',', '.'));
      return Double.isFinite(figure) ? OptionalDouble.of(figure) : OptionalDouble.empty();
    } catch (NumberFormatException e) {
      return OptionalDouble.empty();
    }
  }

  /** Returns whether the verdict is the opposite of the expected one. */
  public boolean contradicts() {
    RowVerdict expected = RowVerdict.parse(cell("expected")).orElse(RowVerdict.UNKNOWN);
    return verdict.isDecided() && expected.isDecided() && verdict != expected;
  }

  /** Returns the verdict for a person, with what speaks against it or explains it. */
  public String describe() {
    return verdict.word()
        + (contradicts() ? ", but expected " + cell("expected") : "")
        + (message().isEmpty() ? "" : ": " + message());
  }

  private static ResultRow start(Instance instance, RowVerdict verdict, String message) {
    Map<String, String> cells = new HashMap<>();
    cells.put("id", instance.id());
    cells.put("verdict", verdict.word());
    cells.put("expected", instance.expected());
    cells.put("message", Words.oneLine(message));
    cells.put("question", instance.checksum());
    return new ResultRow(verdict, cells);
  }

  /** Every digit is kept, as a shortened bound could fall below the proven one. */
  private static String number(OptionalDouble value) {
    return value.isPresent() && Double.isFinite(value.getAsDouble())
        ? Double.toString(value.getAsDouble())
        : "";
  }
}
