package org.hexagondiff.cli.standard;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.report.Numbers;

/** Reads a benchmark's {@code instances.csv}, which has no header. */
final class CompetitionList {
  private static final int MEBIBYTES = 4;

  /** One instance, with its fields as written. */
  record Row(String onnx, String vnnlib, Duration timeout) {}

  private CompetitionList() {}

  static List<Row> read(Path file) throws IOException {
    List<Row> rows = new ArrayList<>();
    CSVFormat format = CSVFormat.DEFAULT.builder().setIgnoreSurroundingSpaces(true).get();
    try (CSVParser parser = CSVParser.parse(text(file), format)) {
      for (CSVRecord fields : parser) {
        if (!String.join("", fields.toList()).isBlank()) {
          rows.add(row(fields, file + ": row " + (rows.size() + 1) + ": "));
        }
      }
    } catch (UncheckedIOException e) {
      throw new InvalidInputException(file + ": not comma-separated CSV: " + e.getMessage(), e);
    }
    if (rows.isEmpty()) {
      throw new InvalidInputException(file + ": the list has no rows");
    }
    return rows;
  }

  private static String text(Path file) throws IOException {
    if (Files.isDirectory(file)) {
      throw new InvalidInputException(file + ": this is a folder, not an instance list");
    }
    try (InputStream in = Files.newInputStream(file)) {
      byte[] bytes = in.readNBytes(MEBIBYTES << 20);
      if (in.read() >= 0) {
        throw new InvalidInputException(file + ": larger than the limit of " + MEBIBYTES + " MiB");
      }
      String text = new String(bytes, UTF_8).replace("\ufeff", "");
      if (text.contains("\ufffd") || text.contains("\0")) {
        throw new InvalidInputException(file + ": the text is not UTF-8");
      }
      return text;
    }
  }

  private static Row row(CSVRecord fields, String where) {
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
