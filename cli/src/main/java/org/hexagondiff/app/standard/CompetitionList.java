package org.hexagondiff.app.standard;

import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.app.files.CsvTable;
import org.hexagondiff.app.files.TextFiles;
import org.hexagondiff.app.report.Numbers;

/** Reads a benchmark's {@code instances.csv}, which has no header. */
public final class CompetitionList {
  private static final int MEBIBYTES = 4;

  /** One instance, with its fields as written. */
  public record Row(String onnx, String vnnlib, Duration timeout) {}

  private CompetitionList() {}

  public static List<Row> read(Path file) {
    List<Row> rows = new ArrayList<>();
    if (Files.isDirectory(file)) {
      throw new InvalidInputException(file + ": this is a folder, not an instance list");
    }
    for (CsvTable.Line line : CsvTable.lines(file, TextFiles.read(file, MEBIBYTES), ',')) {
      rows.add(row(line.cells(), file + ": row " + (rows.size() + 1) + ": "));
    }
    if (rows.isEmpty()) {
      throw new InvalidInputException(file + ": the list has no rows");
    }
    return rows;
  }

  private static Row row(List<String> fields, String where) {
    if (fields.size() != 3) {
      throw new InvalidInputException(
          where + "expected onnx,vnnlib,timeout separated by commas, with a list of models quoted");
    }
    BigDecimal seconds = Numbers.parse(where + "the timeout (there is no header)", fields.get(2));
    if (seconds.signum() < 0) {
      throw new InvalidInputException(where + "the timeout must not be negative");
    }
    return new Row(fields.get(0), fields.get(1), Numbers.duration(seconds.doubleValue()));
  }
}
