package org.hexagondiff.samples;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.math.RoundingMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.commons.io.input.BOMInputStream;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.model.ModelPort;
import org.hexagondiff.samples.NumberLines.Row;
import org.hexagondiff.tensor.Names;
import org.jspecify.annotations.Nullable;

/**
 * Rows of numbers under an optional header, as NumPy, pandas, R and spreadsheets write them. A line
 * that could be either a row or something else is refused.
 */
final class Table {
  /** From this width on, a first line 0,1,2,... is far more likely pandas' header than a row. */
  private static final int LIKELY_HEADER = 4;

  /** From this width on, a line that counts up is suspect wherever it stands. */
  private static final int UNLIKELY_ROW = 8;

  private static final Pattern SUMMARY = Pattern.compile("(?i)(grand )?totals?:?|sum|mean|average");

  private static final Pattern BETWEEN_NAMES = Pattern.compile("[,;\\s]+");
  private static final int MAX_MEGABYTES = 512;

  private final int wanted;
  private final InputNames names;

  private final RowNames rowNames;

  /** Null for a table of lower and upper limits, which round outward. */
  private final @Nullable RoundingMode rounding;

  private final Consumer<String> notes;
  private final NumberCells numbers = new NumberCells();
  private boolean spaced;
  private @Nullable Row first;
  private List<String> comment = List.of();
  private List<String> header = List.of();

  /** The words of comments that name inputs, by their number. */
  private final Map<Integer, List<String>> naming = new HashMap<>();

  /** The columns of values, and the others. Both are empty until the first row of numbers. */
  private List<Integer> kept = List.of();

  private List<Integer> leftOut = List.of();

  /** The columns that are left out only because they start with text. */
  private final List<Integer> text = new ArrayList<>();

  private @Nullable Row counting;
  private @Nullable Row gap;

  /** Takes the number of values that a row should have, or 0 for any. */
  Table(
      int wanted, List<ModelPort> inputs, @Nullable RoundingMode rounding, Consumer<String> notes) {
    names = new InputNames(inputs);
    rowNames = new RowNames(names, SampleRows.joined(inputs).size());
    this.wanted = wanted;
    this.rounding = rounding;
    this.notes = notes;
  }

  /** Returns the values as a matrix, whose width may be another than the wanted one. */
  NumberArray read(Path file) throws IOException {
    if (Files.size(file) > (long) MAX_MEGABYTES << 20) {
      throw new Refusal("larger than the limit of " + MAX_MEGABYTES + " MB for CSV");
    }
    try (BufferedReader reader = open(file)) {
      NumberLines lines = new NumberLines(reader);
      spaced = lines.separator == ' ';
      for (Row row = lines.next(); row != null; row = lines.next()) {
        take(row);
      }
    }
    if (kept.isEmpty() && wanted == 0 && first != null && CellText.countFrom(0, header)) {
      // Alone, the line numbers no columns: such are the positions of tokens.
      header = List.of();
      add(first);
    }
    if (kept.isEmpty()) {
      throw new Refusal("there are no samples" + (first == null ? "" : " below the header"));
    }
    NumberArray values = numbers.matrix(kept.size());
    judgeCounting(values.shape().get(0));
    return values;
  }

  /** Only a column's name can suffer from another encoding than UTF-8. */
  private static BufferedReader open(Path file) throws IOException {
    InputStream in = BOMInputStream.builder().setInputStream(Files.newInputStream(file)).get();
    return new BufferedReader(new InputStreamReader(in, UTF_8));
  }

  /** As where two files were joined, each with its byte-order mark. */
  private boolean repeatsHeader(List<String> cells) {
    return cells.size() == header.size()
        && cells.subList(1, cells.size()).equals(header.subList(1, cells.size()))
        && cells.get(0).replaceAll("[\"\uFEFF]", "").equals(header.get(0));
  }

  /** Returns a column that has a row for each of the inputs' values, in the inputs' order. */
  NumberArray byRowNames(NumberArray column) {
    return rowNames.ordered(column);
  }

  /** Returns the values with their columns in order, if the header numbers them after an input. */
  NumberArray byColumnNames(NumberArray values, String input) {
    if (header.isEmpty()) {
      return values;
    }
    ModelPort row = new ModelPort(input, "", List.of(kept.size()), ModelPort.Use.FREE, List.of());
    return new InputNames(List.of(row)).ordered(values, kept.stream().map(header::get).toList());
  }

  /** Returns why the number of rows cannot be relied on, or null if it can. */
  @Nullable String doubt() {
    return first != null && header.isEmpty() && CellText.countFrom(0, first.cells())
        ? mayBeHeader(first).getMessage()
        : null;
  }

  private void take(Row row) {
    List<String> cells = row.cells();
    if (first != null || cells.isEmpty() || !CellText.areNames(cells)) {
      CellText.requireOneLine(row);
    }
    if (cells.isEmpty()) {
      gap = kept.isEmpty() ? null : row;
    } else if (hasLabelWithHash(cells)) {
      notes.accept(row + " starts with #, but that column holds labels, so it is no comment");
      add(row);
    } else if (CellText.isComment(cells, wanted)) {
      comment = CellText.uncommented(cells);
      rowNames.comment(row, String.join(" ", comment));
      noteNames(row);
      if (comment.size() > 1 && comment.stream().allMatch(CellText::isNumber)) {
        notes.accept(row + " starts with #, and is left out");
      }
    } else if (first == null) {
      start(row);
    } else if (repeatsHeader(cells)) {
      if (wanted == 0 && CellText.countFrom(0, cells)) {
        throw mayBeHeader(row);
      }
      notes.accept(row + " repeats the header, and is left out");
    } else {
      add(row);
    }
  }

  /** NumPy writes its header as it is given, whatever separates the numbers. */
  private void noteNames(Row row) {
    if (rounding == null || comment.equals(header)) {
      return;
    }
    noteNames(row, List.of(BETWEEN_NAMES.split(String.join(" ", comment).strip(), -1)));
    noteNames(row, comment);
  }

  private void noteNames(Row row, List<String> words) {
    if (!CellText.areNames(words) || words.stream().noneMatch(names::suggests)) {
      return;
    }
    if (first == null) {
      naming.put(words.size(), words);
    } else if (header.isEmpty() && words.size() == wanted) {
      names.requireInPlace(words);
    } else if (words.size() == header.size()
        && !words.equals(header)
        && header.containsAll(words)) {
      throw new Refusal(
          row + " looks like a second header, in another order; reorder the rows below it");
    }
  }

  /** An id such as #2 looks like the start of a comment. */
  private boolean hasLabelWithHash(List<String> cells) {
    if (!cells.get(0).startsWith("#") || header.isEmpty() || rounding == null) {
      return false;
    }
    List<Integer> values = kept.isEmpty() ? columns(cells) : kept;
    return !values.contains(0)
        && !SUMMARY.matcher(CellText.uncommented(cells).get(0)).matches()
        && values.stream().anyMatch(c -> c < cells.size() && CellText.isNumber(cells.get(c)));
  }

  private void start(Row row) {
    first = row;
    List<String> cells = row.cells();
    int margin = Columns.margin(cells);
    List<String> rest = cells.subList(margin, cells.size());
    boolean numbered = CellText.countFrom(0, rest);
    if (CellText.areNames(rest) || (margin > 0 && (numbered || CellText.countFrom(1, rest)))) {
      header = cells;
    } else if (numbered && rest.size() >= LIKELY_HEADER) {
      header = cells;
    } else if (rest.size() < wanted && !rest.isEmpty() && CellText.isName(rest.get(0))) {
      throw title(row);
    } else {
      // NumPy writes its header as a comment.
      boolean named = comment.size() == cells.size() && CellText.areNames(comment);
      header = named && (rounding != null || Columns.namesALimit(comment)) ? comment : List.of();
      header = naming.getOrDefault(cells.size(), header);
      add(row);
    }
  }

  /** Chooses the columns by the header and the first row below it. */
  private void choose(Row row) {
    List<String> cells = row.cells();
    int width = header.size();
    if (width > 0 && cells.size() == width + 1 && isRowName(cells.get(0))) {
      // R's write.table gives the row names no cell in the header.
      header = new ArrayList<>(header);
      header.add(0, "");
    } else if (width > 0
        && (CellText.areNames(cells) || (width < cells.size() && width < Math.max(2, wanted)))) {
      throw title(first == null ? row : first);
    }
    kept = columns(cells);
    leftOut = Columns.from(0, header.isEmpty() ? cells.size() : header.size());
    leftOut.removeAll(Set.copyOf(kept));
    if (header.isEmpty() || rounding == null || leftOut.isEmpty()) {
      return;
    }
    List<String> named = new ArrayList<>();
    for (int column : leftOut) {
      boolean index = column < Columns.margin(header);
      named.add(index ? "the index column" : "the column " + Names.quoted(header.get(column)));
      if (!index && column < cells.size() && CellText.isText(cells.get(column))) {
        text.add(column);
      }
    }
    notes.accept("leaving out " + String.join(" and ", named));
  }

  private boolean isRowName(String cell) {
    return (rounding == null ? header.size() > 1 : header.size() == wanted)
        && Columns.margin(header) == 0
        && (CellText.isText(cell) || cell.matches(spaced ? "\\d+" : "[01]"));
  }

  private List<Integer> columns(List<String> cells) {
    if (!header.isEmpty() && rounding == null) {
      return Columns.limits(header);
    }
    if (!header.isEmpty()) {
      List<Integer> columns = names.places(header);
      if (columns.isEmpty()) {
        columns = Columns.values(header, cells, wanted);
        if (columns.size() == wanted || columns.size() == wanted + 1) {
          // One column too many may yet prove to number the rows.
          List<Integer> last = columns.subList(columns.size() - wanted, columns.size());
          names.requireInPlace(last.stream().map(header::get).toList());
        }
      }
      return columns;
    }
    // A table that starts further right in its sheet has empty cells before every row.
    int margin = Columns.margin(cells);
    return Columns.from(cells.size() - margin == wanted ? margin : 0, cells.size());
  }

  private void add(Row row) {
    if (kept.isEmpty()) {
      choose(row);
    }
    requireSample(row);
    for (int i = 0; i < kept.size(); i++) {
      RoundingMode outward = i == 0 ? RoundingMode.FLOOR : RoundingMode.CEILING;
      numbers.add(row, kept.get(i), rounding == null ? outward : rounding);
    }
    if (rounding == null && kept.size() == 2 && numbers.last(1) > numbers.last(0)) {
      throw new Refusal(row + ": low is above high");
    }
    List<String> cells = row.cells();
    List<String> others = new ArrayList<>();
    for (int column : leftOut) {
      others.add(column < cells.size() ? cells.get(column) : "");
    }
    rowNames.row(others);
    if (counting == null
        && cells.size() == wanted
        && (row.equals(first) || wanted >= LIKELY_HEADER)
        && (CellText.countFrom(0, cells) || (wanted > 1 && CellText.countFrom(1, cells)))) {
      counting = row;
    }
    if (gap != null) {
      notes.accept(gap + " has only empty cells, and is left out");
      gap = null;
    }
  }

  /** Refuses a row whose length or other cells show it to be no sample, or a column no text. */
  private void requireSample(Row row) {
    List<String> cells = row.cells();
    if (CellText.areNames(cells)) {
      throw new Refusal(row + " is text among the numbers, such as a second header; delete it");
    }
    int values = Math.max(0, cells.size() - leftOut.size());
    boolean cutShort = values < kept.size() && cells.size() <= kept.get(kept.size() - 1);
    // An error value is better named than counted.
    boolean damaged = cells.get(0).startsWith("#") && !leftOut.contains(0);
    if ((values > kept.size() || cutShort) && !damaged) {
      throw values == wanted ? wrongWidth() : wrongWidth(row, values);
    }
    if (header.isEmpty() && Columns.margin(cells) < leftOut.size()) {
      throw wrongWidth(row, cells.size());
    }
    for (int column : text) {
      if (column < cells.size() && CellText.isNumber(cells.get(column))) {
        throw new Refusal(
            (row + ", column " + (column + 1) + " is a number, but the column starts with text;")
                + " remove any label column");
      }
    }
    if (rounding != null && leftOut.contains(0) && SUMMARY.matcher(cells.get(0)).matches()) {
      throw new Refusal(
          (row + " looks like a summary, " + Names.quoted(cells.get(0)))
              + "; delete it, or rename it if it is a sample");
    }
  }

  /** Settles whether a line such as 0,1,2,3 numbers the columns. */
  private void judgeCounting(int rows) {
    if (first != null && CellText.countFrom(0, header)) {
      if (header.size() < UNLIKELY_ROW && numbers.wholeNumbers() == (long) kept.size() * rows) {
        throw mayBeHeader(first);
      }
      notes.accept(first + " counts up from 0, and is taken as the header that pandas writes");
    }
    if (counting != null && rounding != null) {
      // Among other whole numbers, a short line such as 0,1 is an ordinary row.
      boolean standsOut =
          numbers.wholeNumbers() == wanted || (wanted >= LIKELY_HEADER && counting.equals(first));
      if (wanted >= UNLIKELY_ROW || (rows > 1 && standsOut)) {
        throw mayBeHeader(counting);
      }
    }
  }

  private static Refusal mayBeHeader(Row row) {
    String start = row.cells().get(0);
    return new Refusal(
        (row + " counts up from " + start + ", so it may be a header; delete it if it is,")
            + (" or write " + start + ".0 for its first value if it is not"));
  }

  private static Refusal title(Row row) {
    return new Refusal(
        (row + " looks like a title, " + Names.quoted(String.join(" ", row.cells()).strip()))
            + "; delete it or start it with #");
  }

  /** Returns the refusal of rows that are not as wide as wanted. */
  Refusal wrongWidth() {
    return wrongWidth(first, kept.size());
  }

  private Refusal wrongWidth(@Nullable Row row, int values) {
    String has = row + " has " + values + (values == 1 ? " value" : " values");
    if (rounding == null) {
      return new Refusal(has + ", but a row of ranges has two: low and high");
    }
    if (wanted == 0) {
      return new Refusal(has + ", but " + first + " has " + kept.size());
    }
    String hint = values == wanted + 1 ? "; remove any label or index column" : "";
    return new Refusal(
        (has + (Columns.margin(header) > 0 ? " beside the index column" : ""))
            + (", but the model has " + wanted + " inputs")
            + (values == 1 ? "; each line must be one whole sample" : hint));
  }
}
