package org.hexagondiff.app.batch.list;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.Question;
import org.hexagondiff.app.ask.Flags;
import org.hexagondiff.app.ask.Option;
import org.hexagondiff.app.ask.QuestionFlags;
import org.hexagondiff.app.ask.Request;
import org.hexagondiff.app.files.CsvTable;
import org.hexagondiff.app.report.Claims;
import org.hexagondiff.app.report.Numbers;

/** One row of a list. A cell is checked when it is asked for, so a bad row spoils only itself. */
public final class Instance {
  private static final Pattern THOUSANDS = Pattern.compile("[-+]?[1-9]\\d{0,2},\\d{3}");
  private static final Pattern BETWEEN_LIMITS = Pattern.compile(",?\\s++|\\s*+[;:]\\s*+");
  private static final Pattern ZERO_FRACTION = Pattern.compile("[.,]0+$");

  private static final String[] CHECKSUMMED =
      "first second spec property epsilon norm confidence gap arithmetic output".split(" ", -1);

  private final CsvTable table;
  private final CsvTable.Line line;
  private final Flags overrides;

  Instance(CsvTable table, CsvTable.Line line, Flags overrides) {
    this.table = table;
    this.line = line;
    this.overrides = overrides;
  }

  /** Returns a row that no list holds, and that asks what the flags say. */
  public static Instance of(String property, Flags flags) {
    CsvTable table = new CsvTable(Path.of(""), ',', List.of("property"), List.of());
    return new Instance(table, new CsvTable.Line(1, List.of(property)), flags);
  }

  /** Returns the row with these flags in place of the cells of the same names. */
  public Instance with(Flags flags) {
    return new Instance(table, line, flags);
  }

  /** Returns the row as the list has it. */
  public Instance asListed() {
    return with(new Flags());
  }

  public String id() {
    String id = cell("id");
    return id.isEmpty() ? "line-" + line.number() : id;
  }

  public long line() {
    return line.number();
  }

  /** Returns {@code epsilon}, {@code top1}, {@code spec} or {@code bound}, if the row is valid. */
  public String property() {
    return lower(cell("property")).replace("top-1", "top1");
  }

  /** Refuses cells that may have slipped into the wrong columns. */
  public void checkLayout() {
    if (line.cells().size() > table.header().size()) {
      throw new InvalidInputException(
          ("line " + line.number() + " has " + line.cells().size() + " cells")
              + (" but the header has " + table.header().size())
              + ("; put quotes around a cell that holds '" + table.delimiter() + "'"));
    }
    if (!List.of("", "equivalent", "different", "open").contains(lower(cell("expected")))) {
      throw invalid("expected", "equivalent, different or open");
    }
  }

  public Question question() {
    if (!List.of("epsilon", "top1", "spec", "bound").contains(property())) {
      throw invalid("property", "epsilon, top1, spec or bound");
    }
    if (property().equals("epsilon") && !has(Option.EPSILON)) {
      throw invalid("epsilon", "a number");
    }
    return property().equals("bound") ? QuestionFlags.bound(flags()) : QuestionFlags.check(flags());
  }

  /** Returns the cells that the row uses as a command's flags, with paths from here. */
  public Flags flags() {
    Flags flags = property().equals("top1") ? new Flags().add("--top-1", "") : new Flags();
    for (Option column : Option.COLUMNS) {
      for (String value : values(column)) {
        flags.add(column.flag, value);
      }
    }
    if (has(Option.TIMEOUT)) {
      String flag = Option.TIMEOUT.flag;
      flags.add(
          flag,
          isOverridden(Option.TIMEOUT)
              ? text(Option.TIMEOUT)
              : Numbers.nearest(size("timeout").doubleValue(), 15));
    }
    return flags;
  }

  /**
   * Returns the expected verdict. A bound's verdict is not about equivalence, so it has none. A
   * gate is there to be passed, unless the row says otherwise.
   */
  public String expected() {
    String said = lower(cell("expected"));
    return property().equals("bound")
        ? ""
        : said.isEmpty() && has(Option.AT_LEAST) ? "equivalent" : said;
  }

  public Optional<Duration> timeout() {
    return Request.timeout(question(), flags());
  }

  /** Returns the file of a column that must name one. */
  public Path file(Option column) {
    if (!has(column)) {
      throw invalid(column.title, "a file");
    }
    return files(column).get(0);
  }

  /** Returns all the files of a column, if it names files. */
  public List<Path> files(Option column) {
    return column.namesFiles() ? column.files(values(column)) : List.of();
  }

  /** Returns the largest distance that the row allows, if it is a valid row about one. */
  public OptionalDouble epsilon() {
    try {
      return Claims.limit(question());
    } catch (InvalidInputException malformed) {
      return OptionalDouble.empty();
    }
  }

  /** Returns the {@code question} of a results file: a CRC-32 of some cells as typed. */
  public String checksum() {
    CRC32 checksum = new CRC32();
    for (String title : CHECKSUMMED) {
      if (!cell(title).isEmpty()) {
        checksum.update((title + "=" + cell(title) + "\n").getBytes(StandardCharsets.UTF_8));
      }
    }
    // The letter stops a spreadsheet from reading it as a number.
    return "q" + HexFormat.of().toHexDigits((int) checksum.getValue());
  }

  /** Returns whether the column is filled in, by the list or by a flag. */
  public boolean has(Option column) {
    return isOverridden(column) || !cell(column.title).isEmpty();
  }

  /** Returns whether it is filled in and has a bearing on the row's property and region. */
  public boolean uses(Option column) {
    return has(column)
        && column.serves(property())
        && ((column.scope != Option.Scope.MOVES && column != Option.AT_LEAST) || has(Option.AROUND))
        && (column != Option.SCORES || has(Option.CONFIDENCE));
  }

  public boolean isOverridden(Option column) {
    return overrides.has(column.flag);
  }

  /** Returns what is typed for the column, unchecked. */
  public String text(Option column) {
    return isOverridden(column)
        ? String.join(";", overrides.texts(column.flag))
        : cell(column.title);
  }

  /** Returns the values of the column's flag; none if the row has no use for it. */
  public List<String> values(Option column) {
    if (!uses(column)) {
      return List.of();
    }
    return isOverridden(column) ? overrides.texts(column.flag) : listed(column);
  }

  /** Returns the values of a cell that is filled in. */
  List<String> listed(Option column) {
    String cell = cell(column.title);
    return switch (column.kind) {
      case MODEL, FILE -> List.of(resolve(cell));
      // An axis may count from the end.
      case NUMBER ->
          List.of(
              (column == Option.CLASS_AXIS ? number(column.title, cell) : size(column.title))
                  .toString());
      case WORD, NAME -> List.of(cell);
      case SWITCH -> isOn(column.title) ? List.of("") : List.of();
      case LIMITS -> List.of(limits(column.title));
      case NAMED_FILES, NAMED_VALUES -> entries(column);
    };
  }

  /** Returns the list's own cell. */
  public String cell(String title) {
    return table.cell(line, title);
  }

  private String resolve(String path) {
    try {
      return table.file().resolveSibling(path).toString();
    } catch (InvalidPathException e) {
      throw new InvalidInputException(path + ": not a usable path: " + e.getReason(), e);
    }
  }

  private List<String> entries(Option column) {
    List<String> entries = new ArrayList<>();
    for (String entry : cell(column.title).split(";", -1)) {
      int equals = entry.indexOf('=');
      if (equals >= 0) {
        String value = entry.substring(equals + 1).strip();
        boolean isFile = column.kind == Option.Kind.NAMED_FILES;
        entries.add(entry.substring(0, equals).strip() + "=" + (isFile ? resolve(value) : value));
      } else if (!entry.isBlank()) {
        throw invalid(column.title, "NAME=VALUE, or several with ';' between them");
      }
    }
    return entries;
  }

  /** Where some cells are empty, pandas writes the others as 1.0 and 0.0. */
  private boolean isOn(String title) {
    return switch (ZERO_FRACTION.matcher(lower(cell(title))).replaceFirst("")) {
      case "true", "yes", "1" -> true;
      case "false", "no", "0" -> false;
      default -> throw invalid(title, "true or false");
    };
  }

  /** A comma is a decimal mark if something else stands between the two numbers. */
  private String limits(String title) {
    String[] limits = BETWEEN_LIMITS.split(cell(title), -1);
    if (limits.length == 1) {
      limits = cell(title).split(",", -1);
    }
    if (limits.length != 2) {
      throw invalid(title, "two numbers such as 0 1");
    }
    return number(title, limits[0]) + "," + number(title, limits[1]);
  }

  private BigDecimal size(String title) {
    BigDecimal value = number(title, cell(title));
    if (value.signum() < 0 || Double.isInfinite(value.doubleValue())) {
      throw invalid(title, "finite and not negative");
    }
    return value;
  }

  private BigDecimal number(String title, String text) {
    if (THOUSANDS.matcher(text).matches()) {
      throw invalid(title, "written without a comma that could mark thousands");
    }
    return CanonicalRow.decimal(text).orElseThrow(() -> invalid(title, "a number"));
  }

  private InvalidInputException invalid(String title, String wanted) {
    String found = cell(title).isEmpty() ? "but is empty" : "not '" + cell(title) + "'";
    return new InvalidInputException(
        "line " + line.number() + ": " + title + " must be " + wanted + ", " + found);
  }

  private static String lower(String text) {
    return text.toLowerCase(Locale.ROOT);
  }
}
