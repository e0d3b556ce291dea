package org.hexagondiff.app.files;

/** Keeps users' text inert in CSV, XML and terminals. */
public final class InertText {
  /** What starts a formula in a spreadsheet, and the mark itself so that it can be undone. */
  private static final String NEEDS_MARK = "=+-@'";

  private InertText() {}

  /** Turns into spaces whatever would break a line, drive a terminal or be illegal in XML. */
  public static String oneLine(String text) {
    StringBuilder line = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); ) {
      int c = text.codePointAt(i);
      i += Character.charCount(c);
      boolean illegal = c == 0xFFFE || c == 0xFFFF || Character.getType(c) == Character.SURROGATE;
      line.appendCodePoint(illegal || Character.isISOControl(c) ? ' ' : c);
    }
    return line.toString().strip();
  }

  /** Puts an apostrophe before text that a spreadsheet would evaluate. */
  public static String mark(String text) {
    return !text.isEmpty() && NEEDS_MARK.indexOf(text.charAt(0)) >= 0 ? "'" + text : text;
  }

  /** Undoes {@link #mark}. */
  public static String unmark(String cell) {
    return cell.startsWith("'") ? cell.substring(1) : cell;
  }
}
