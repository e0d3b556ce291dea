package org.hexagondiff.app.batch.list;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.samples.CsvFile;

/**
 * A CSV file with a header, without its blank lines. No cell holds a control character.
 *
 * @param header the column names, in lower case
 */
public record CsvTable(Path file, char delimiter, List<String> header, List<CsvFile.Line> lines) {
  private static final String DELIMITERS = ",;\t";
  private static final Pattern EXCEL_HINT = Pattern.compile("\\A\"?sep=.\"?(?=[\r\n])");

  static CsvTable read(Path file, int maxMegabytes) {
    try {
      return parse(file, CsvFile.text(file, maxMegabytes));
    } catch (IOException e) {
      throw FileErrors.reading(file, e);
    } catch (Refusal e) {
      throw new InvalidInputException(file + ": " + e.getMessage(), e);
    }
  }

  /** Takes the first bytes of an array as the file's contents. */
  public static CsvTable of(Path file, byte[] bytes, int length) throws IOException {
    try {
      return parse(file, CsvFile.text(bytes, length));
    } catch (Refusal e) {
      throw new InvalidInputException(file + ": " + e.getMessage(), e);
    }
  }

  /** Returns a line's cell, which is empty if the column is absent or the line ends before it. */
  public String cell(CsvFile.Line line, String column) {
    int index = header.indexOf(column);
    return index < 0 || index >= line.cells().size() ? "" : line.cells().get(index);
  }

  /** Returns the start of a message about a line. */
  public String at(CsvFile.Line line) {
    return file + ", line " + line.number() + ": ";
  }

  private static CsvTable parse(Path file, String whole) {
    String text = EXCEL_HINT.matcher(whole).replaceFirst("");
    char delimiter = firstDelimiter(text);
    List<CsvFile.Line> lines = new ArrayList<>();
    for (CsvFile.Line line : CsvFile.lines(text, delimiter)) {
      List<String> cells = new ArrayList<>();
      for (String cell : line.cells()) {
        cells.add(InertText.oneLine(cell));
      }
      if (lines.isEmpty() || !CsvFile.repeats(cells, lines.get(0).cells())) {
        lines.add(new CsvFile.Line(line.number(), cells));
      }
    }
    if (lines.isEmpty()) {
      throw new Refusal("the file is empty");
    }
    return new CsvTable(file, delimiter, names(lines.remove(0)), lines);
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

  private static List<String> names(CsvFile.Line header) {
    List<String> names = new ArrayList<>();
    Set<String> seen = new HashSet<>();
    for (String cell : header.cells()) {
      String name = cell.toLowerCase(Locale.ROOT);
      if (!name.isEmpty() && !seen.add(name)) {
        throw new Refusal("the header must name each column once, but has '" + name + "' twice");
      }
      names.add(name);
    }
    if (seen.size() == 1) {
      throw new Refusal(
          "line " + header.number() + " looks like a title; the header must come first");
    }
    return names;
  }
}
