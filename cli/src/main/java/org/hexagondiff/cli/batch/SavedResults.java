package org.hexagondiff.cli.batch;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hexagondiff.InvalidInputException;

/**
 * The finished rows of a results file. No cell holds a line break, so a row is finished exactly
 * when its line is.
 *
 * @param length the bytes that the header and those rows take
 * @param torn whether an unfinished line follows them
 */
record SavedResults(
    char delimiter, List<String> columns, List<Row> rows, int length, boolean torn) {
  private static final int MAX_MEGABYTES = 256;
  private static final List<String> FIRST_COLUMNS = Row.COLUMNS.subList(0, 6);

  static SavedResults read(Path file) {
    try {
      checkSize(file, Files.size(file));
      return parse(file, Files.readAllBytes(file));
    } catch (IOException e) {
      throw new InvalidInputException(file + ": " + FileErrors.cause(e), e);
    }
  }

  static void checkSize(Path file, long bytes) {
    if (bytes > MAX_MEGABYTES << 20) {
      throw new InvalidInputException(
          file + ": a results file may be at most " + MAX_MEGABYTES + " MB");
    }
  }

  static SavedResults parse(Path file, byte[] bytes) {
    int length = bytes.length;
    while (length > 0 && bytes[length - 1] != '\n') {
      length--;
    }
    boolean torn = length < bytes.length;
    if (length == 0) {
      String start = new String(bytes, StandardCharsets.UTF_8);
      if (!String.join(",", Row.COLUMNS).startsWith(start)) {
        throw notResults(file);
      }
      return new SavedResults(',', Row.COLUMNS, List.of(), 0, torn);
    }
    Table table = Table.parse(file, ByteBuffer.wrap(bytes, 0, length));
    if (!table.header().containsAll(FIRST_COLUMNS)) {
      throw notResults(file);
    }
    List<Row> rows = new ArrayList<>();
    Set<String> ids = new HashSet<>();
    for (Table.Line line : table.lines()) {
      Row row = row(table, line);
      if (!ids.add(row.id())) {
        throw new InvalidInputException(table.at(line) + "a second row for '" + row.id() + "'");
      }
      rows.add(row);
    }
    return new SavedResults(table.delimiter(), table.header(), rows, length, torn);
  }

  private static Row row(Table table, Table.Line line) {
    Map<String, String> cells = new HashMap<>();
    for (String column : table.header()) {
      cells.put(column, Text.unmark(table.cell(line, column)));
    }
    Outcome outcome = Outcome.parse(table.cell(line, "verdict")).orElse(null);
    if (outcome == null || line.cells().size() != table.header().size()) {
      throw new InvalidInputException(table.at(line) + "not a row of results; delete the line");
    }
    return new Row(outcome, cells);
  }

  private static InvalidInputException notResults(Path file) {
    return new InvalidInputException(
        file + ": not a results file, which begins " + String.join(",", FIRST_COLUMNS));
  }
}
