package org.hexagondiff.app.standard;

import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.app.files.CsvTable;
import org.hexagondiff.app.files.TextFiles;
import org.hexagondiff.app.report.Numbers;

/** Reads the instances of VNN-COMP, and turns their fields into files. */
public final class CompetitionFields {
  private static final String STRING = "\\s*('[^']*'|\"[^\"]*\")\\s*";
  private static final Pattern ENTRY =
      Pattern.compile("\\G\\s*\\(" + STRING + "," + STRING + "\\)\\s*(?:,\\s*|$)");

  private static final int MAX_MEGABYTES = 4;

  /** One instance, with its fields as written. */
  public record Row(String onnx, String vnnlib, Duration timeout) {}

  private CompetitionFields() {}

  /** Reads a benchmark's {@code instances.csv}, which has no header. */
  public static List<Row> read(Path file) {
    List<Row> rows = new ArrayList<>();
    for (CsvTable.Line line : CsvTable.lines(file, TextFiles.read(file, MAX_MEGABYTES), ',')) {
      String where = file + ": row " + (rows.size() + 1) + ": ";
      List<String> fields = line.cells();
      if (fields.size() != 3) {
        throw new InvalidInputException(
            where
                + "expected onnx,vnnlib,timeout separated by commas, with a list of models quoted");
      }
      BigDecimal seconds = Numbers.parse(where + "the timeout (there is no header)", fields.get(2));
      if (seconds.signum() < 0) {
        throw new InvalidInputException(where + "the timeout must not be negative");
      }
      rows.add(new Row(fields.get(0), fields.get(1), Numbers.duration(seconds.doubleValue())));
    }
    if (rows.isEmpty()) {
      throw new InvalidInputException(file + ": the list has no rows");
    }
    return rows;
  }

  /**
   * The {@code onnx} field is a path, or a Python list of names and paths. A relative model is
   * sought in {@code base}, then in the folder above the query's.
   */
  public static OfferedQuery instance(String onnx, Path vnnlib, Path base) {
    Path query = find(vnnlib, base);
    Path benchmark = query.toAbsolutePath().resolveSibling("..");
    String field = onnx.strip();
    if (!field.startsWith("[") || !field.endsWith("]")) {
      return new OfferedQuery(
          query, List.of(new OfferedQuery.Model(null, find(Path.of(field), base, benchmark))));
    }
    String entries = field.substring(1, field.length() - 1);
    Matcher entry = ENTRY.matcher(entries);
    List<OfferedQuery.Model> models = new ArrayList<>();
    int end = 0;
    while (entry.find()) {
      Path file = find(Path.of(unquoted(entry.group(2))), base, benchmark);
      models.add(new OfferedQuery.Model(unquoted(entry.group(1)), file));
      end = entry.end();
    }
    if (end < entries.length()) {
      throw new InvalidInputException(
          "a list of models must look like [('f', 'a.onnx'), ('g', 'b.onnx')], not " + field);
    }
    return new OfferedQuery(query, models);
  }

  private static String unquoted(String literal) {
    return literal.substring(1, literal.length() - 1);
  }

  /** Benchmarks are stored gzipped, but their lists name the unpacked files. */
  private static Path find(Path file, Path... folders) {
    for (Path folder : folders) {
      for (Path candidate : List.of(folder.resolve(file), folder.resolve(file + ".gz"))) {
        if (Files.exists(candidate)) {
          return candidate;
        }
      }
    }
    return folders[0].resolve(file);
  }
}
