package org.hexagondiff.samples;

import java.io.IOException;
import java.math.RoundingMode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.samples.NumberLines.Row;
import org.jspecify.annotations.Nullable;

/**
 * Rows of numbers under an optional header, as NumPy, pandas, R and spreadsheets write them. A line
 * that could be either a row or something else is refused.
 */
final class NumberTable {
  /** From this width on, a first line 0,1,2,... is far more likely pandas' header than a row. */
  private static final int LIKELY_HEADER = 4;

  /** From this width on, a line that counts up is suspect wherever it stands. */
  private static final int UNLIKELY_ROW = 8;

  private final int wanted;
  private final RoundingMode rounding;
  private final Consumer<String> notes;
  private final NumberCells numbers = new NumberCells();
  private final List<double[]> rows = new ArrayList<>();
  private ColumnChoice columns = ColumnChoice.after(0, 0);
  private @Nullable Row first;
  private @Nullable Row header;
  private @Nullable Row counting;
  private @Nullable Row gap;
  private boolean bareHeader;

  private NumberTable(int wanted, RoundingMode rounding, Consumer<String> notes) {
    this.wanted = wanted;
    this.rounding = rounding;
    this.notes = notes;
  }

  /** Reads rows of one width, which should be {@code wanted} unless that is 0. */
  static NumberTable read(Path file, int wanted, RoundingMode rounding, Consumer<String> notes)
      throws IOException {
    NumberTable table = new NumberTable(wanted, rounding, notes);
    try (NumberLines lines = new NumberLines(file, wanted)) {
      for (Row row = lines.next(); row != null; row = lines.next()) {
        table.take(row);
      }
    }
    table.finish();
    return table;
  }

  List<double[]> rows() {
    return rows;
  }

  /** Returns the names of the columns that hold values; none without a header. */
  List<String> names() {
    List<String> names = new ArrayList<>();
    if (header != null && header.cells().size() == columns.width()) {
      for (int column : columns.kept()) {
        names.add(header.cells().get(column));
      }
    }
    return names;
  }

  /** Returns the refusal of rows that are not as wide as wanted. */
  Refusal wrongWidth() {
    return wrongWidth(String.valueOf(first), columns.kept().size());
  }

  private void take(Row row) {
    if (row.cells().isEmpty()) {
      gap = rows.isEmpty() ? null : row;
    } else if (first == null) {
      start(row);
    } else if (header != null && CsvFile.repeats(row.cells(), header.cells())) {
      notes.accept(row + " repeats the header, and is left out");
    } else {
      if (rows.isEmpty() && header != null) {
        fitUnder(header, row);
      }
      add(row);
    }
  }

  private void start(Row row) {
    first = row;
    List<String> cells = row.cells();
    int margin = ColumnChoice.margin(cells);
    List<String> rest = cells.subList(margin, cells.size());
    boolean numbered = CellText.countFrom(0, rest) && wanted > 0;
    if (CellText.areNames(rest) || (margin > 0 && (numbered || CellText.countFrom(1, rest)))) {
      header = row;
      columns = ColumnChoice.of(cells, wanted);
    } else if (numbered && rest.size() >= LIKELY_HEADER) {
      header = row;
      columns = ColumnChoice.after(0, cells.size());
      bareHeader = true;
    } else if (rest.size() < wanted && !rest.isEmpty() && CellText.isName(rest.get(0))) {
      throw title(row);
    } else {
      // A table that starts further right in its sheet has empty cells before every row.
      columns = ColumnChoice.after(rest.size() == wanted ? margin : 0, cells.size());
      add(row);
    }
  }

  /** Checks the header against the first row below it. */
  private void fitUnder(Row header, Row row) {
    int names = header.cells().size();
    List<String> cells = row.cells();
    boolean rowName = row.quoted() || cells.get(0).equals("0") || cells.get(0).equals("1");
    if (names == wanted && cells.size() == names + 1 && columns.leftOut().isEmpty() && rowName) {
      // R's write.table gives the row names no cell in the header.
      columns = ColumnChoice.after(1, cells.size());
      first = row;
    } else if (CellText.areNames(cells)
        || (names < cells.size() && (names < wanted || names == 1))) {
      throw title(header);
    } else if (wanted > 0 && columns.kept().size() > wanted) {
      columns = columns.withoutText(header.cells(), cells, wanted);
    }
    if (!columns.leftOut().isEmpty()) {
      notes.accept("leaving out " + String.join(" and ", columns.leftOut()));
    }
  }

  private void add(Row row) {
    List<String> cells = row.cells();
    if (CellText.areNames(cells)) {
      throw new Refusal(
          row
              + " is text among the numbers, such as a second header; delete it or start it with #");
    }
    if (cells.size() > columns.width() || (cells.size() < columns.width() && !endsInGaps(row))) {
      requireNumber(row);
      int values = cells.size() - (columns.width() - columns.kept().size());
      throw values == wanted ? wrongWidth() : wrongWidth(row.toString(), Math.max(values, 0));
    }
    int margin = header == null ? columns.kept().get(0) : 0;
    if (ColumnChoice.margin(cells) < margin) {
      throw wrongWidth(row.toString(), cells.size());
    }
    columns.check(row);
    double[] values = new double[columns.kept().size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = numbers.value(row, columns.kept().get(i), rounding);
    }
    if (counting == null && mayNumberTheColumns(row)) {
      counting = row;
    }
    if (gap != null) {
      notes.accept(gap + " has only empty cells, and is left out");
      gap = null;
    }
    rows.add(values);
  }

  /** Returns whether a short row lacks only cells that are left out anyway. */
  private boolean endsInGaps(Row row) {
    List<Integer> kept = columns.kept();
    return !kept.isEmpty() && kept.get(kept.size() - 1) < row.cells().size();
  }

  /** An error value that stands alone on its line is better named than counted. */
  private void requireNumber(Row row) {
    if (row.cells().get(0).startsWith("#")) {
      numbers.value(row, 0, rounding);
    }
  }

  private boolean mayNumberTheColumns(Row row) {
    List<String> cells = row.cells();
    boolean atTop = header == null && rows.isEmpty();
    return cells.size() == wanted
        && (atTop || cells.size() >= LIKELY_HEADER)
        && (CellText.countFrom(0, cells) || (cells.size() > 1 && CellText.countFrom(1, cells)));
  }

  private void finish() {
    if (rows.isEmpty()) {
      throw new Refusal(
          header == null ? "there are no samples" : "there are no samples below the header");
    }
    numbers.requireOneReading();
    if (bareHeader && header != null) {
      if (wanted < UNLIKELY_ROW && numbers.wholeNumbers() == (long) wanted * rows.size()) {
        throw mayBeHeader(header);
      }
      notes.accept(header + " counts up from 0, and is taken as the header that pandas writes");
    }
    if (counting == null) {
      return;
    }
    // Among other whole numbers, a short line such as 0,1 is an ordinary row.
    boolean standsOut =
        numbers.wholeNumbers() == wanted || (wanted >= LIKELY_HEADER && counting.equals(first));
    if (wanted >= UNLIKELY_ROW || (rows.size() > 1 && standsOut)) {
      throw mayBeHeader(counting);
    }
  }

  private static Refusal mayBeHeader(Row row) {
    String start = row.cells().get(0);
    return new Refusal(
        (row + " counts up from " + start + ", so it may be a header; delete it if it is,")
            + (" or write " + start + ".0 for its first value if it is a sample"));
  }

  static Refusal title(Row row) {
    return new Refusal(
        (row + " looks like a title, " + CellText.quoted(String.join(" ", row.cells()).strip()))
            + "; delete it or start it with #");
  }

  private Refusal wrongWidth(String line, int values) {
    String has = line + " has " + values + (values == 1 ? " value" : " values");
    if (wanted == 0) {
      return new Refusal(has + ", but " + first + " has " + columns.kept().size());
    }
    String hint = "";
    if (values == 1) {
      hint = "; each line must be one whole sample";
    } else if (values == wanted + 1) {
      hint = "; remove any label or index column";
    }
    String beside = columns.leftOut().isEmpty() ? "" : " beside " + columns.leftOut().get(0);
    return new Refusal(has + beside + ", but the model has " + wanted + " inputs" + hint);
  }
}
