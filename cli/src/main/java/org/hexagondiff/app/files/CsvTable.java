package org.hexagondiff.app.files;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.app.report.Words;

/**
 * A CSV file with a header, without its blank lines. No cell holds a control character.
 *
 * @param header the column names, in lower case
 */
public record CsvTable(Path file, char delimiter, List<String> header, List<Line> lines) {
  private static final Pattern EXCEL_HINT = Pattern.compile("\\A\"?sep=.\"?(?=[\r\n])");
  private static final Pattern DELIMITER = Pattern.compile("[,;\t]");

  /** A record that is not blank, with the number of its last line. Its cells are stripped. */
  public record Line(long number, List<String> cells) {}

  /** Takes the file's text. The header may come again, as where two files were joined. */
  public static CsvTable of(Path file, String whole) {
    String text = EXCEL_HINT.matcher(whole).replaceFirst("");
    // The header comes first and its names hold no delimiter, so this is not a guess.
    Matcher first = DELIMITER.matcher(text.stripLeading());
    char delimiter = first.find() ? first.group().charAt(0) : ',';
    List<Line> lines = lines(file, text, delimiter);
    if (lines.isEmpty()) {
      throw new InvalidInputException(file + ": the file is empty");
    }
    Line header = lines.get(0);
    lines.removeIf(line -> line.cells.equals(header.cells));
    return new CsvTable(file, delimiter, names(file, header), lines);
  }

  /** Splits a file's text into its records. */
  public static List<Line> lines(Path file, String text, char delimiter) {
    CSVFormat format =
        CSVFormat.DEFAULT.builder().setDelimiter(delimiter).setIgnoreSurroundingSpaces(true).get();
    List<Line> lines = new ArrayList<>();
    try (CSVParser parser = CSVParser.parse(text, format)) {
      for (CSVRecord record : parser) {
        List<String> cells = new ArrayList<>();
        for (String cell : record) {
          cells.add(Words.oneLine(cell.replace('\u00a0', ' ')));
        }
        if (Collections.frequency(cells, "") < cells.size()) {
          lines.add(new Line(parser.getCurrentLineNumber(), cells));
        }
      }
    } catch (IOException | UncheckedIOException e) {
      Throwable cause = e.getCause() == null ? e : e.getCause();
      throw new InvalidInputException(file + ": not valid CSV: " + cause.getMessage(), e);
    }
    return lines;
  }

  /** Returns a line's cell, which is empty if the column is absent or the line ends before it. */
  public String cell(Line line, String column) {
    int index = header.indexOf(column);
    return index < 0 || index >= line.cells.size() ? "" : line.cells.get(index);
  }

  /** Returns the start of a message about a line. */
  public String at(Line line) {
    return file + ", line " + line.number + ": ";
  }

  private static List<String> names(Path file, Line header) {
    List<String> names = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    for (String cell : header.cells) {
      String name = cell.toLowerCase(Locale.ROOT);
      if (!name.isEmpty() && !seen.add(name)) {
        throw new InvalidInputException(
            file + ": the header must name each column once, but has '" + name + "' twice");
      }
      names.add(name);
    }
    if (seen.size() == 1) {
      throw new InvalidInputException(
          file + ": line " + header.number + " looks like a title; the header must come first");
    }
    return names;
  }
}
