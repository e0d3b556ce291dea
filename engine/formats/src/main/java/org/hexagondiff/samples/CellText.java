package org.hexagondiff.samples;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.hexagondiff.graph.Refusal;
import org.jspecify.annotations.Nullable;

/** Tells numbers from names, and both from what programs write for a missing value. */
final class CellText {
  private static final Pattern NUMBER =
      Pattern.compile("[-+\u2212]?+(\\d++[.,]?+\\d*+|[.,]\\d++)([eE][-+\u2212]?+\\d++)?+");

  /** With its decimal mark beside them, marks for thousands have one reading. */
  private static final Pattern GROUPED =
      Pattern.compile(
          "[-+\u2212]?+[1-9]\\d{0,2}+([,. '\u2019\u202f])\\d{3}(?:\\1\\d{3})*+(?!\\1)[.,]\\d++");

  /** Sodium is a column, and no missing value. */
  private static final Pattern VALUE_WORD =
      Pattern.compile("(?!Na$)(?i)nan?|n/a|null|none|missing|inf(inity)?|err:\\d+|true|false");

  private static final Pattern DATE = Pattern.compile("\\d{1,4}([-/.])\\d\\d?\\1\\d");

  /** Such as #N/A, #DIV/0! and #NAME?, in any language. */
  private static final Pattern SPREADSHEET_ERROR =
      Pattern.compile("#(N/?[ADVB]|[\\p{Lu}¡¿]\\p{Lu}*+(/\\p{Lu}|[\\p{Lu}/0_. ]*+[!?]))");

  private CellText() {}

  static boolean isNumber(String cell) {
    return plainNumber(cell) != null;
  }

  /** Returns the cell without any marks for thousands, or null if it is no number. */
  static @Nullable String plainNumber(String cell) {
    if (NUMBER.matcher(cell).matches()) {
      return cell;
    }
    Matcher grouped = GROUPED.matcher(cell);
    return grouped.matches() ? cell.replace(grouped.group(1), "") : null;
  }

  static boolean isName(String cell) {
    return !cell.isEmpty()
        && (Character.isLetter(cell.codePointAt(0)) || cell.charAt(0) == '_')
        && !VALUE_WORD.matcher(cell).matches();
  }

  /** Returns whether the cell is a word or a date, and neither a value nor the lack of one. */
  static boolean isText(String cell) {
    return isName(cell) || isHashId(cell) || DATE.matcher(cell).lookingAt();
  }

  private static boolean isHashId(String cell) {
    return cell.startsWith("#") && !SPREADSHEET_ERROR.matcher(cell).matches();
  }

  /** Returns whether the cells are words, and not one word that fills a row of a table. */
  static boolean areNames(List<String> cells) {
    boolean named = false;
    for (String cell : cells) {
      if (isNumber(cell) || cell.startsWith("#") || VALUE_WORD.matcher(cell).matches()) {
        return false;
      }
      named |= isName(cell);
    }
    return named && (cells.size() == 1 || Set.copyOf(cells).size() > 1);
  }

  /** Returns whether the cells are whole numbers that go up by one from {@code start}. */
  static boolean countFrom(int start, List<String> cells) {
    for (int i = 0; i < cells.size(); i++) {
      if (!cells.get(i).equals(Integer.toString(start + i))) {
        return false;
      }
    }
    return !cells.isEmpty();
  }

  /** Returns whether a line starts with #, and is no row whose first value is damaged. */
  static boolean isComment(List<String> cells, int width) {
    String first = cells.get(0);
    if (!first.startsWith("#") || SPREADSHEET_ERROR.matcher(first).matches()) {
      return false;
    }
    for (String cell : cells.subList(1, cells.size())) {
      if (!cell.isEmpty() && !isNumber(cell) && !cell.startsWith("#")) {
        return true;
      }
    }
    String word = first.substring(1);
    return word.isEmpty()
        || word.startsWith(" ")
        || isNumber(word)
        || cells.size() < (width == 0 ? 2 : width);
  }

  static List<String> uncommented(List<String> cells) {
    List<String> words = new ArrayList<>(cells);
    words.set(0, cells.get(0).substring(1).strip());
    return words;
  }

  /** A stray quote would make one cell of several lines. */
  static void requireOneLine(NumberLines.Row row) {
    for (String cell : row.cells()) {
      if (cell.indexOf('\n') >= 0 || cell.indexOf('\r') >= 0) {
        throw new Refusal(row + " ends a cell that spans several lines; check its quotes");
      }
    }
  }
}
