package org.hexagondiff.batch.list;

import java.math.BigDecimal;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.hexagondiff.Arithmetic;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.Norm;
import org.hexagondiff.Property;
import org.hexagondiff.Question;
import org.hexagondiff.report.Numbers;
import org.hexagondiff.samples.CsvFile;

/** One row of a list. A cell is checked when it is asked for, so a bad row spoils only itself. */
public final class Instance {
  /** The columns that name files, on whose contents a verdict depends. */
  public static final List<String> FILES = List.of("first", "second", "spec");

  private final CsvTable table;
  private final CsvFile.Line line;
  private final Map<String, String> overrides;

  Instance(CsvTable table, CsvFile.Line line, Map<String, String> overrides) {
    this.table = table;
    this.line = line;
    this.overrides = overrides;
  }

  /** Returns the row with these cells, by column, in place of the list's. */
  public Instance with(Map<String, String> cells) {
    return new Instance(table, line, cells);
  }

  /** Returns the row as the list has it. */
  public Instance asListed() {
    return with(Map.of());
  }

  public String id() {
    String id = cell("id");
    return id.isEmpty() ? "line-" + line.number() : id;
  }

  public long line() {
    return line.number();
  }

  /** Refuses cells that may have slipped into the wrong columns. */
  public void checkLayout() {
    if (line.cells().size() > table.header().size()) {
      throw new InvalidInputException(
          "line "
              + line.number()
              + " has "
              + line.cells().size()
              + " cells but the header has "
              + table.header().size()
              + "; put quotes around a cell that holds '"
              + table.delimiter()
              + "'");
    }
    if (!List.of("", "equivalent", "different", "open").contains(word("expected"))) {
      throw invalid("expected", "equivalent, different or open");
    }
  }

  public Question question() {
    return switch (word("property")) {
      case "epsilon" -> new Question.Holds(Property.epsilon(number("epsilon"), norm()));
      case "top1", "top-1" ->
          new Question.Holds(
              has("confidence") ? Property.top1(number("confidence")) : Property.top1());
      case "spec" -> new Question.AsWritten();
      case "bound" ->
          new Question.HowFar(norm(), has("gap") ? number("gap") : Question.HowFar.DEFAULT_GAP);
      default -> throw invalid("property", "epsilon, top1, spec or bound");
    };
  }

  /** Returns the expected verdict; a bound's verdict is not about equivalence, so it has none. */
  public String expected() {
    return word("property").equals("bound") ? "" : word("expected");
  }

  public Arithmetic arithmetic() {
    return switch (word("arithmetic")) {
      case "", "real" -> Arithmetic.REAL;
      case "float32" -> Arithmetic.FLOAT32;
      default -> throw invalid("arithmetic", "real or float32");
    };
  }

  public Optional<Duration> timeout() {
    if (has("timeout")) {
      return Optional.of(Numbers.duration(number("timeout")));
    }
    return word("property").equals("bound")
        ? Optional.of(Question.HowFar.DEFAULT_TIMEOUT)
        : Optional.empty();
  }

  /** Returns the file that a column names, relative to the list unless it is absolute. */
  public Path file(String column) {
    if (!has(column)) {
      throw invalid(column, "a file");
    }
    try {
      return table.file().resolveSibling(cell(column));
    } catch (InvalidPathException e) {
      throw new InvalidInputException(cell(column) + ": not a usable path: " + e.getReason(), e);
    }
  }

  public boolean has(String column) {
    return !cell(column).isEmpty();
  }

  public String cell(String column) {
    return overrides.getOrDefault(column, table.cell(line, column));
  }

  String word(String column) {
    return cell(column).toLowerCase(Locale.ROOT);
  }

  private Norm norm() {
    return switch (word("norm")) {
      case "", "linf" -> Norm.LINF;
      case "l2" -> Norm.L2;
      case "l1" -> Norm.L1;
      default -> throw invalid("norm", "linf, l2 or l1");
    };
  }

  /** Rounds down, so that what is proved of an epsilon or a confidence holds for the decimal. */
  private double number(String column) {
    String text = cell(column);
    if (text.contains(",") && text.matches("\\+?[1-9]\\d{0,2},\\d{3}")) {
      throw invalid(column, "written without a comma that could mark thousands");
    }
    BigDecimal value;
    try {
      // Unlike parseDouble, this takes no "NaN", "0x1p3" or "5d".
      value = new BigDecimal(text.replace(',', '.'));
    } catch (NumberFormatException e) {
      throw invalid(column, "a number");
    }
    if (value.signum() < 0 || Double.isInfinite(value.doubleValue())) {
      throw invalid(column, "finite and not negative");
    }
    return Numbers.floor(value);
  }

  private InvalidInputException invalid(String column, String wanted) {
    String found = has(column) ? "not '" + cell(column) + "'" : "but is empty";
    return new InvalidInputException(
        "line " + line.number() + ": " + column + " must be " + wanted + ", " + found);
  }
}
