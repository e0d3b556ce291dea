package org.hexagondiff.cli.samples;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.io.input.BOMInputStream;
import org.hexagondiff.InvalidInputException;

/** Samples as lines of numbers, under an optional line of column names. */
record CsvSamples(List<double[]> rows) implements Samples {
  private static final int MAX_MEGABYTES = 512;
  private static final int MAX_QUOTED = 40;

  /** With fewer columns, 0,1,2 is as likely a sample as the header that pandas writes. */
  private static final int MIN_NUMBERED_COLUMNS = 4;

  private static final Pattern NUMBER =
      Pattern.compile("[-+]?+(\\d++\\.?+\\d*+|\\.\\d++)([eE][-+]?+\\d++)?+");
  private static final Pattern NAME = Pattern.compile("(?i)(?!(nan?|inf(inity)?)$)[\\p{L}_].*");
  private static final Pattern OTHER_SEPARATOR = Pattern.compile("\\s*+;\\s*+|\\s++");
  private static final CSVFormat FORMAT =
      CSVFormat.DEFAULT.builder().setIgnoreSurroundingSpaces(true).setCommentMarker('#').get();

  static CsvSamples read(Path file, int inputs, Consumer<String> notes) throws IOException {
    if (Files.size(file) > (long) MAX_MEGABYTES << 20) {
      throw new InvalidInputException("larger than the limit of " + MAX_MEGABYTES + " MB for CSV");
    }
    List<double[]> rows = new ArrayList<>();
    try (Reader text = new InputStreamReader(BOMInputStream.builder().setPath(file).get(), UTF_8);
        CSVParser parser = FORMAT.parse(text)) {
      boolean first = true;
      for (CSVRecord record : parser) {
        List<String> fields = fields(record, inputs);
        if (fields.isEmpty()) {
          continue;
        }
        String line = "line " + parser.getCurrentLineNumber();
        requireWidth(line, fields, inputs);
        if (first && numbersTheColumns(fields)) {
          notes.accept(line + " counts up from 0, and is taken as the header that pandas writes");
        } else if (!(first && fields.stream().allMatch(NAME.asMatchPredicate()))) {
          rows.add(values(line, fields));
        }
        first = false;
      }
    } catch (UncheckedIOException e) {
      throw new InvalidInputException("not CSV text: " + e.getMessage(), e);
    }
    return new CsvSamples(rows);
  }

  @Override
  public int count() {
    return rows.size();
  }

  @Override
  public double[] get(int sample) {
    return rows.get(sample).clone();
  }

  /**
   * A line with no comma may have semicolons, tabs or, as numpy.savetxt writes it, spaces.
   * Spreadsheets pad rows with empty cells.
   */
  private static List<String> fields(CSVRecord record, int inputs) {
    List<String> fields =
        record.size() == 1 && inputs > 1
            ? List.of(OTHER_SEPARATOR.split(record.get(0).strip()))
            : record.stream().map(String::strip).toList();
    int end = fields.size();
    while (end > 0 && fields.get(end - 1).isEmpty()) {
      end--;
    }
    return fields.subList(0, end);
  }

  private static void requireWidth(String line, List<String> fields, int inputs) {
    if (fields.stream().anyMatch(field -> field.indexOf('\0') >= 0)) {
      throw new InvalidInputException("not UTF-8 text; save it as UTF-8 CSV or as .npy");
    }
    if (fields.stream().anyMatch(field -> field.contains(";") || field.contains("\t"))) {
      throw new InvalidInputException(
          line
              + " has commas beside semicolons or tabs; use one separator, and write decimals with a point");
    }
    if (fields.size() != inputs) {
      String hint = "";
      if (fields.size() == 1) {
        hint = "; each line must be one whole sample";
      } else if (fields.size() == inputs + 1) {
        hint = "; remove any label or index column";
      }
      throw new InvalidInputException(
          (line + " has " + fields.size() + (fields.size() == 1 ? " value" : " values"))
              + (", but the model has " + inputs + " inputs" + hint));
    }
  }

  private static boolean numbersTheColumns(List<String> fields) {
    for (int i = 0; i < fields.size(); i++) {
      if (!fields.get(i).equals(Integer.toString(i))) {
        return false;
      }
    }
    return fields.size() >= MIN_NUMBERED_COLUMNS;
  }

  private static double[] values(String line, List<String> fields) {
    double[] values = new double[fields.size()];
    for (int i = 0; i < values.length; i++) {
      String field = fields.get(i);
      if (!NUMBER.matcher(field).matches()) {
        throw new InvalidInputException(
            (line + ", column " + (i + 1) + ": '")
                + field.substring(0, Math.min(field.length(), MAX_QUOTED))
                + "' is not a number such as 0.25 or -1e-3");
      }
      values[i] = Double.parseDouble(field);
    }
    return values;
  }
}
