package org.hexagondiff.app.report.html;

import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.DoubleStream;
import org.hexagondiff.Difference;
import org.hexagondiff.app.report.Answer;
import org.hexagondiff.app.report.Numbers;
import org.hexagondiff.app.report.Outputs;
import org.hexagondiff.app.report.Words;

/** A table of differences, each with a bar from what was found to what was proved. */
final class IntervalTable {
  private static final int MAX_ROWS = 200;

  private IntervalTable() {}

  static Html of(String subject, List<Difference> all, OptionalDouble limit) {
    List<Difference> rows = Outputs.widest(all, MAX_ROWS).stream().map(all::get).toList();
    Html html = of(subject, rows, List.of(), limit);
    if (rows.size() < all.size()) {
      html.add(
          "<p class=hint>The {} of {} that may be furthest apart.</p>", rows.size(), all.size());
    }
    return html;
  }

  /** All these rows, each marked with its answer if there are any. */
  static Html of(
      String subject, List<Difference> rows, List<Answer.Kind> answers, OptionalDouble limit) {
    DoubleStream values =
        rows.stream()
            .flatMapToDouble(
                row -> DoubleStream.concat(row.found().stream(), row.bound().stream()));
    Scale scale = Scale.fromZero(DoubleStream.concat(values, limit.stream()));
    Html html = new Html();
    html.add("<table><tr><th>{}<th class=number>Found<th class=number>Bound", subject);
    html.add("<th class=bars>{}", scale.isLogarithmic() ? "Log scale" : "");
    for (int k = 0; k < rows.size(); k++) {
      Difference row = rows.get(k);
      if (answers.isEmpty()) {
        html.add("<tr><td class=name>{}", row.name());
      } else {
        String word = Words.of(answers.get(k));
        html.add("<tr class='{}'><td>{} <b>{}</b>", word, row.name(), word);
      }
      html.add(
          "<td class=number>{}<td class=number>{}<td><div class=bar>",
          Numbers.down(row.found()),
          Numbers.up(row.bound()));
      if (row.bound().isPresent()) {
        html.add("<i class=bound style='width:{}%'></i>", percent(scale, row.bound()));
      }
      html.add("<i class=found style='width:{}%'></i>", percent(scale, row.found()));
      if (limit.isPresent()) {
        html.add("<i class=limit style='left:{}%'></i>", percent(scale, limit));
      }
      html.add("</div>");
    }
    return html.add("</table>");
  }

  private static String percent(Scale scale, OptionalDouble value) {
    return Numbers.nearest(100 * scale.position(value.orElse(0)), 4);
  }
}
