package org.hexagondiff.app.report.html;

import java.util.List;

/** A table of words and figures, whose first column names the rows. */
final class PlainTable {
  private static final int MAX_ROWS = 200;

  private PlainTable() {}

  /** The marked rows come first. */
  static Html of(List<String> heading, List<List<String>> marked, List<List<String>> others) {
    Html html = new Html().add("<table class=plain><tr>");
    for (String title : heading) {
      html.add("<th>{}", Page.capitalised(title));
    }
    int count = marked.size() + others.size();
    for (int k = 0; k < Math.min(count, MAX_ROWS); k++) {
      html.add(k < marked.size() ? "<tr class=different>" : "<tr>");
      for (String cell : k < marked.size() ? marked.get(k) : others.get(k - marked.size())) {
        html.add("<td>{}", cell);
      }
    }
    html.add("</table>");
    if (count > MAX_ROWS) {
      html.add("<p class=hint>The first {} of {}.</p>", MAX_ROWS, count);
    }
    return html;
  }
}
