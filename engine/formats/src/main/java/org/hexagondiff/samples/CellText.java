package org.hexagondiff.samples;

import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells numbers from names, and both from what programs write for a missing value. */
final class CellText {
  private static final int MAX_QUOTED = 40;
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
    return isName(cell) || DATE.matcher(cell).lookingAt();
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

  static String quoted(List<String> names) {
    return names.isEmpty()
        ? "none"
        : String.join(", ", names.stream().map(CellText::quoted).toList());
  }

  static String quoted(String cell) {
    String start = cell.substring(0, Math.min(cell.length(), MAX_QUOTED));
    return "'" + start.replaceAll("\\p{Cc}", " ") + "'";
  }
}
