package org.hexagondiff.cli.batch;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.hexagondiff.InvalidInputException;

/**
 * A CSV file with a header, without its blank lines.
 *
 * @param header the column names, in lower case
 */
record Table(Path file, char delimiter, List<String> header, List<Line> lines) {
  private static final String DELIMITERS = ",;\t";

  /** A line below the header. Its cells are stripped and hold no control character. */
  record Line(long number, List<String> cells) {}

  static Table parse(Path file, ByteBuffer bytes) {
    String text = decode(file, bytes);
    char delimiter = firstDelimiter(text);
    CSVFormat format =
        CSVFormat.DEFAULT.builder().setDelimiter(delimiter).setIgnoreSurroundingSpaces(true).get();
    List<Line> lines = new ArrayList<>();
    try (CSVParser parser = CSVParser.parse(text, format)) {
      for (CSVRecord record : parser) {
        String[] cells = record.values();
        boolean blank = true;
        for (int i = 0; i < cells.length; i++) {
          cells[i] = Text.oneLine(cells[i]);
          blank &= cells[i].isEmpty();
        }
        if (!blank) {
          lines.add(new Line(parser.getCurrentLineNumber(), List.of(cells)));
        }
      }
    } catch (IOException | UncheckedIOException e) {
      Throwable cause = e.getCause() == null ? e : e.getCause();
      throw new InvalidInputException(file + ": not valid CSV: " + cause.getMessage(), e);
    }
    if (lines.isEmpty()) {
      throw new InvalidInputException(file + ": the file is empty");
    }
    return new Table(file, delimiter, names(file, lines.remove(0)), lines);
  }

  /** Returns a line's cell, which is empty if the column is absent or the line ends before it. */
  String cell(Line line, String column) {
    int index = header.indexOf(column);
    return index < 0 || index >= line.cells.size() ? "" : line.cells.get(index);
  }

  /** Returns the start of a message about a line. */
  String at(Line line) {
    return file + ", line " + line.number + ": ";
  }

  private static String decode(Path file, ByteBuffer bytes) {
    try {
      String text = StandardCharsets.UTF_8.newDecoder().decode(bytes).toString();
      return text.startsWith("\uFEFF") ? text.substring(1) : text;
    } catch (CharacterCodingException e) {
      throw new InvalidInputException(file + ": not UTF-8 text; save it as \"CSV UTF-8\"", e);
    }
  }

  /** The header comes first and its names hold no delimiter, so this is not a guess. */
  private static char firstDelimiter(String text) {
    String content = text.stripLeading();
    for (int i = 0; i < content.length(); i++) {
      if (DELIMITERS.indexOf(content.charAt(i)) >= 0) {
        return content.charAt(i);
      }
    }
    return ',';
  }

  private static List<String> names(Path file, Line header) {
    List<String> names = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    for (String cell : header.cells) {
      String name = cell.toLowerCase(Locale.ROOT);
      if (!name.isEmpty() && !seen.add(name)) {
        throw new InvalidInputException(
            file + ": the first line must name each column once, but has '" + name + "' twice");
      }
      names.add(name);
    }
    return names;
  }
}
