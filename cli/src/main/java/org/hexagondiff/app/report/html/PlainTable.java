package org.hexagondiff.app.report.html;

import java.util.List;

/** A table of words and figures, whose first column names the rows. */
final class PlainTable {
  private static final int MAX_ROWS = 200;

  /** On a phone, a table with more columns becomes a list of labelled cells. */
  private static final int NARROW = 4;

  private PlainTable() {}

  /** The marked rows come first. */
  static Html of(List<String> heading, List<List<String>> marked, List<List<String>> others) {
    Html html =
        new Html().add("<table class='plain{}'><tr>", heading.size() > NARROW ? " broad" : "");
    for (String title : heading) {
      html.add("<th>{}", Page.capitalised(title));
    }
    int count = marked.size() + others.size();
    for (int k = 0; k < Math.min(count, MAX_ROWS); k++) {
      html.add(k < marked.size() ? "<tr class=different>" : "<tr>");
      List<String> row = k < marked.size() ? marked.get(k) : others.get(k - marked.size());
      for (int column = 0; column < row.size(); column++) {
        html.add("<td data-title='{}'>{}", heading.get(column), row.get(column));
      }
    }
    html.add("</table>");
    if (count > MAX_ROWS) {
      html.add("<p class=hint>The first {} of {}.</p>", MAX_ROWS, count);
    }
    return html;
  }
}
