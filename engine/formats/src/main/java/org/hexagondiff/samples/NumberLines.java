package org.hexagondiff.samples;

import java.io.BufferedReader;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import java.util.regex.Pattern;
import org.hexagondiff.graph.Refusal;
import org.jspecify.annotations.Nullable;

/**
 * The lines of a file of numbers as cells, without comments and blank lines. Each line is split by
 * itself, so that a stray quote cannot swallow the next.
 */
final class NumberLines implements Closeable {
  private static final int MAX_MEGABYTES = 512;

  /** Enough lines to get past titles and headers, whose text may hold any separator. */
  private static final int LOOK_AHEAD = 8;

  private static final Pattern QUOTED = Pattern.compile("\"[^\"]*+\"");
  private static final Pattern LISTING_COMMA = Pattern.compile("\\d,\\s|\\.\\d*+,|,-");
  private static final Pattern SPACES = Pattern.compile("\\s++");
  private static final Pattern SEPARATORS = Pattern.compile("[,;\t]");
  private static final Pattern EXCEL_HINT = Pattern.compile("\"?sep=.?\"?");

  /** Such as #N/A, #DIV/0! and #NAME?, in any language. */
  private static final Pattern SPREADSHEET_ERROR =
      Pattern.compile("#(N/?[ADVB]|[\\p{Lu}¡¿]\\p{Lu}*+(/\\p{Lu}|[\\p{Lu}/0_. ]*+[!?]))");

  /**
   * @param cells without the empty ones at the end, with which spreadsheets pad a row
   * @param quoted whether the first cell is in quotes
   */
  record Row(long number, List<String> cells, boolean quoted) {
    @Override
    public String toString() {
      return "line " + number;
    }
  }

  private record Raw(long number, String text) {}

  private final BufferedReader reader;
  private final int width;
  private final Queue<Raw> ahead = new ArrayDeque<>();
  private char separator;
  private long number;

  /** Takes the width that a row should have, to tell a damaged one from a comment. */
  NumberLines(Path file, int width) throws IOException {
    if (Files.size(file) > (long) MAX_MEGABYTES << 20) {
      throw new Refusal("larger than the limit of " + MAX_MEGABYTES + " MB for CSV");
    }
    this.reader = CsvFile.open(file);
    this.width = width;
  }

  /** Returns the next row, which has no cells if the line holds only separators, or null. */
  @Nullable Row next() throws IOException {
    if (separator == 0) {
      separator = lookAhead();
    }
    Raw raw = ahead.isEmpty() ? read() : ahead.remove();
    if (raw == null) {
      return null;
    }
    String text = separator == ' ' ? SPACES.matcher(raw.text.strip()).replaceAll(" ") : raw.text;
    List<CsvFile.Line> records;
    try {
      records = CsvFile.lines(text, separator);
    } catch (Refusal e) {
      throw new Refusal("line " + raw.number + " is not CSV text: its quotes do not pair up", e);
    }
    List<String> cells = records.isEmpty() ? List.of() : records.get(0).cells();
    int end = cells.size();
    while (end > 0 && cells.get(end - 1).isEmpty()) {
      end--;
    }
    return new Row(raw.number, cells.subList(0, end), text.startsWith("\""));
  }

  @Override
  public void close() throws IOException {
    reader.close();
  }

  /** Beside semicolons or tabs a comma is a decimal mark, unless it stands where none could. */
  private char lookAhead() throws IOException {
    String numbers = "";
    while (ahead.size() < LOOK_AHEAD) {
      Raw raw = read();
      if (raw == null) {
        break;
      }
      ahead.add(raw);
      if (numbers.isEmpty() || letters(raw.text) <= letters(numbers)) {
        numbers = raw.text;
      }
    }
    numbers = QUOTED.matcher(numbers).replaceAll("\"\"");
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

  private @Nullable Raw read() throws IOException {
    for (String line = reader.readLine(); line != null; line = reader.readLine()) {
      number++;
      if (line.indexOf('\0') >= 0) {
        throw new Refusal("not UTF-8 text; save it as UTF-8 CSV or as .npy");
      }
      String text = line.strip();
      boolean hint = number == 1 && text.contains("sep=") && EXCEL_HINT.matcher(text).matches();
      if (!text.isEmpty() && !hint && !isComment(text)) {
        return new Raw(number, line);
      }
    }
    return null;
  }

  /** A spreadsheet's error values also start with #, and so does a cell that is too narrow. */
  private boolean isComment(String text) {
    if (!text.startsWith("#")) {
      return false;
    }
    String[] cells = SEPARATORS.split(text, -1);
    if (cells.length == 1) {
      cells = SPACES.split(text, -1);
    }
    String word = cells[0].substring(1);
    if (SPREADSHEET_ERROR.matcher(cells[0].strip()).matches()) {
      return false;
    }
    if (word.isEmpty() || word.startsWith(" ") || CellText.isNumber(word) || cells.length < width) {
      return true;
    }
    boolean filled = false;
    for (int i = 1; i < cells.length; i++) {
      filled |= !cells[i].isBlank();
      if (!cells[i].isBlank()
          && !CellText.isNumber(cells[i].strip())
          && !cells[i].startsWith("#")) {
        return true;
      }
    }
    return cells.length == 1 ? width == 0 : !filled;
  }
}
