package org.hexagondiff.app.report.text;

import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;

/** Indented rows of text, in columns as wide as their contents. */
public final class TextTable {
  private final List<String[]> rows = new ArrayList<>();
  private final int[] widths;

  public TextTable(int columns) {
    widths = new int[columns];
  }

  public TextTable row(String... cells) {
    for (int c = 0; c < cells.length; c++) {
      widths[c] = Math.max(widths[c], cells[c].length());
    }
    rows.add(cells);
    return this;
  }

  public void print(PrintStream out) {
    for (String[] cells : rows) {
      out.println(line(widths, cells));
    }
  }

  /** Returns one row, for a table that is printed before all its rows are known. */
  public static String line(int[] widths, String... cells) {
    StringBuilder line = new StringBuilder();
    for (int c = 0; c < cells.length; c++) {
      line.append("  ").append(cells[c]);
      line.append(" ".repeat(Math.max(0, widths[c] - cells[c].length())));
    }
    return line.toString().stripTrailing();
  }
}
