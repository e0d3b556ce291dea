package org.hexagondiff.app.batch.results;

import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.app.files.CsvTable;
import org.hexagondiff.app.files.TextFiles;

/**
 * The finished rows of a results file. No cell holds a line break, so a row is finished exactly
 * when its line is, or when it ends in a whole fingerprint.
 *
 * @param length the bytes that the header and those rows take
 * @param torn whether an unfinished line follows them
 * @param lacksLineEnd whether the last of them has no line break
 */
public record SavedResults(
    char delimiter,
    List<String> columns,
    List<ResultRow> rows,
    int length,
    boolean torn,
    boolean lacksLineEnd) {
  static final int MAX_MEGABYTES = 256;
  private static final List<String> FIRST_COLUMNS = ResultRow.COLUMNS.subList(0, 6);

  public static SavedResults read(Path file) {
    return parse(file, TextFiles.bytes(file, MAX_MEGABYTES));
  }

  static SavedResults parse(Path file, byte[] bytes) {
    int length = bytes.length;
    while (length > 0 && bytes[length - 1] != '\n') {
      length--;
    }
    String last = new String(bytes, length, bytes.length - length, StandardCharsets.UTF_8);
    String lastCell = last.substring(Math.max(last.lastIndexOf(','), last.lastIndexOf(';')) + 1);
    boolean lacksLineEnd = length > 0 && RowFingerprint.parse(lastCell).isPresent();
    if (lacksLineEnd) {
      length = bytes.length;
    }
    boolean torn = length < bytes.length;
    if (length == 0) {
      if (!String.join(",", ResultRow.COLUMNS).startsWith(last)) {
        throw notResults(file);
      }
      return new SavedResults(',', ResultRow.COLUMNS, List.of(), 0, torn, false);
    }
    CsvTable table = CsvTable.of(file, TextFiles.decode(file, bytes, length));
    if (!table.header().containsAll(FIRST_COLUMNS)) {
      throw notResults(file);
    }
    List<ResultRow> rows = new ArrayList<>();
    Set<String> ids = new HashSet<>();
    for (CsvTable.Line line : table.lines()) {
      ResultRow row = row(table, line);
      if (!ids.add(row.id())) {
        throw new InvalidInputException(table.at(line) + "a second row for '" + row.id() + "'");
      }
      rows.add(row);
    }
    return new SavedResults(table.delimiter(), table.header(), rows, length, torn, lacksLineEnd);
  }

  private static ResultRow row(CsvTable table, CsvTable.Line line) {
    Map<String, String> cells = new HashMap<>();
    for (String column : table.header()) {
      String cell = table.cell(line, column);
      cells.put(column, cell.startsWith("'") ? cell.substring(1) : cell);
    }
    RowVerdict verdict = RowVerdict.parse(table.cell(line, "verdict")).orElse(null);
    if (verdict == null || line.cells().size() != table.header().size()) {
      throw new InvalidInputException(table.at(line) + "not a row of results; delete the line");
    }
    return new ResultRow(verdict, cells);
  }

  private static InvalidInputException notResults(Path file) {
    return new InvalidInputException(
        file + ": not a results file, which begins " + String.join(",", FIRST_COLUMNS));
  }
}
