package org.hexagondiff.samples;

import java.io.IOException;
import java.math.RoundingMode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.samples.NumberLines.Row;

/** A row for each input with its {@code low} and {@code high}, rounded outward. */
public final class RangeTable {
  private static final Set<String> LOW = Set.of("low", "lower", "min");
  private static final Set<String> HIGH = Set.of("high", "upper", "max");

  private RangeTable() {}

  /** Returns the lower corner and the upper. Without a header, a row is just the two numbers. */
  public static double[][] read(Path file, int inputs) throws IOException {
    List<Row> rows = rows(file, inputs);
    List<String> header = List.of("low", "high");
    int width = 2;
    int shift = 0;
    if (!rows.isEmpty() && CellText.areNames(rows.get(0).cells())) {
      Row first = rows.remove(0);
      header = first.cells();
      if (header.size() == 1) {
        throw NumberTable.title(first);
      }
      // R's write.table gives the row names no cell in the header.
      boolean rowNames = !rows.isEmpty() && rows.get(0).quoted();
      shift = rowNames && rows.get(0).cells().size() == header.size() + 1 ? 1 : 0;
      width = header.size() + shift;
    }
    int low = column(header, LOW, "low") + shift;
    int high = column(header, HIGH, "high") + shift;
    NumberCells numbers = new NumberCells();
    double[][] corners = new double[2][rows.size()];
    for (int i = 0; i < rows.size(); i++) {
      Row row = rows.get(i);
      if (row.cells().size() > width) {
        throw new Refusal(
            row
                + " has "
                + row.cells().size()
                + " cells for the columns "
                + String.join(",", header));
      }
      corners[0][i] = numbers.value(row, low, RoundingMode.FLOOR);
      corners[1][i] = numbers.value(row, high, RoundingMode.CEILING);
      if (corners[0][i] > corners[1][i]) {
        throw new Refusal(row + ": low is above high");
      }
    }
    numbers.requireOneReading();
    if (rows.size() != inputs) {
      throw miscounted(Integer.toString(rows.size()), inputs);
    }
    return corners;
  }

  private static List<Row> rows(Path file, int inputs) throws IOException {
    List<Row> rows = new ArrayList<>();
    try (NumberLines lines = new NumberLines(file, 2)) {
      for (Row row = lines.next(); row != null; row = lines.next()) {
        if (!row.cells().isEmpty()) {
          rows.add(row);
        }
        if (rows.size() > 2L * inputs + 10) {
          throw miscounted("over " + 2L * inputs, inputs);
        }
      }
    }
    return rows;
  }

  private static Refusal miscounted(String rows, int inputs) {
    return new Refusal(
        "the model has " + inputs + " inputs and needs a row for each, but there are " + rows);
  }

  private static int column(List<String> header, Set<String> names, String name) {
    int found = -1;
    for (int i = 0; i < header.size(); i++) {
      if (names.contains(header.get(i).toLowerCase(Locale.ROOT))) {
        if (found >= 0) {
          throw new Refusal("the header has two columns that could be '" + name + "'");
        }
        found = i;
      }
    }
    if (found < 0) {
      throw new Refusal("the header has no column named '" + name + "'; it needs low and high");
    }
    return found;
  }
}
