package org.hexagondiff.samples;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.io.input.SequenceReader;
import org.hexagondiff.graph.Refusal;
import org.jspecify.annotations.Nullable;

/** The lines of a file of numbers as cells, without the blank ones. */
final class NumberLines {
  /** Enough lines to get past titles and headers, whose text may hold any separator. */
  private static final int LOOK_AHEAD = 8;

  private static final Pattern QUOTED = Pattern.compile("\"[^\"]*+\"");
  private static final Pattern LISTING_COMMA = Pattern.compile("\\d,\\s|\\.\\d*+,|,-");
  private static final Pattern EXCEL_HINT = Pattern.compile("\"?sep=.?\"?\\s*");

  /** Its cells lack the empty ones at the end, with which spreadsheets pad a row. */
  record Row(long number, List<String> cells) {
    @Override
    public String toString() {
      return "line " + number;
    }
  }

  final char separator;
  private final CSVParser parser;
  private final Iterator<CSVRecord> records;

  NumberLines(BufferedReader reader) throws IOException {
    StringBuilder start = new StringBuilder();
    String numbers = "";
    int seen = 0;
    for (String line; seen < LOOK_AHEAD && (line = reader.readLine()) != null; ) {
      if (line.indexOf('\0') >= 0) {
        throw new Refusal("not UTF-8 text; save it as UTF-8 CSV or as .npy");
      }
      line = start.isEmpty() && EXCEL_HINT.matcher(line).matches() ? "" : line;
      start.append(line).append('\n');
      if (!line.isBlank() && !line.strip().startsWith("#")) {
        numbers = seen++ == 0 || letters(line) <= letters(numbers) ? line : numbers;
      }
    }
    separator = separator(QUOTED.matcher(numbers).replaceAll("\"\""));
    CSVFormat.Builder format = CSVFormat.DEFAULT.builder().setDelimiter(separator);
    // A comment may go on after a word in quotes.
    format.setIgnoreSurroundingSpaces(true).setTrailingData(true);
    parser = format.get().parse(new SequenceReader(new StringReader(start.toString()), reader));
    records = parser.iterator();
  }

  /** Returns the next row, which has no cells if the line holds only separators, or null. */
  @Nullable Row next() throws IOException {
    long before = parser.getCurrentLineNumber();
    try {
      while (records.hasNext()) {
        CSVRecord record = records.next();
        List<String> cells = cells(record);
        if (!cells.isEmpty() || (record.size() > 1 && separator > ' ')) {
          return new Row(parser.getCurrentLineNumber(), cells);
        }
      }
      return null;
    } catch (UncheckedIOException e) {
      if (e.getCause() instanceof CSVException) {
        throw new Refusal("line " + (before + 1) + " is not CSV text: a quote is left open", e);
      }
      throw e.getCause();
    }
  }

  private List<String> cells(CSVRecord record) {
    List<String> cells = new ArrayList<>();
    for (String value : record.values()) {
      String cell = value.replace('\u00a0', ' ').strip();
      if (separator != ' ') {
        cells.add(cell);
      } else if (!cell.isEmpty()) {
        cells.addAll(List.of(cell.split("\t+")));
      }
    }
    while (!cells.isEmpty() && cells.get(cells.size() - 1).isEmpty()) {
      cells.remove(cells.size() - 1);
    }
    return cells;
  }

  /** Beside semicolons or tabs a comma is a decimal mark, unless it stands where none could. */
  private static char separator(String numbers) {
    if (numbers.contains(";")) {
      return ';';
    }
    if (numbers.strip().contains("\t") && !LISTING_COMMA.matcher(numbers).find()) {
      return numbers.strip().contains(" ") && !numbers.contains(",") ? ' ' : '\t';
    }
    return numbers.contains(",") || !numbers.strip().contains(" ") ? ',' : ' ';
  }

  /** Returns the share of letters among letters and digits, which is least in a line of numbers. */
  private static double letters(String text) {
    int letters = 1;
    int digits = 0;
    for (int i = 0; i < text.length(); i++) {
      letters += Character.isLetter(text.charAt(i)) ? 1 : 0;
      digits += Character.isDigit(text.charAt(i)) ? 1 : 0;
    }
    return (double) letters / (letters + digits);
  }
}
