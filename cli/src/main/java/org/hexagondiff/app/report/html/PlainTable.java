package org.hexagondiff.app.report.html;

import java.util.List;

/** A table of words and figures, whose first column names the rows. */
final class PlainTable {
  private static final int MAX_ROWS = 200;

  private PlainTable() {}

  static Html of(List<String> heading, List<List<String>> rows) {
    Html html = new Html().add("<table>");
    row(html, "<th>{}", heading);
    for (List<String> cells : rows.subList(0, Math.min(rows.size(), MAX_ROWS))) {
      row(html, "<td class=name>{}", cells);
    }
    html.add("</table>");
    if (rows.size() > MAX_ROWS) {
      html.add("<p class=hint>The first {} of {}.</p>", MAX_ROWS, rows.size());
    }
    return html;
  }

  private static void row(Html html, String template, List<String> cells) {
    html.add("<tr>");
    for (String cell : cells) {
      html.add(template, cell);
    }
  }
}
