package org.hexagondiff.app.report.html;

import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.DoubleStream;
import org.hexagondiff.Difference;
import org.hexagondiff.app.report.Numbers;
import org.hexagondiff.app.report.Outputs;

/** A table of differences, each with a bar from what was found to what was proved. */
final class IntervalTable {
  private static final int MAX_ROWS = 200;

  private IntervalTable() {}

  static Html of(String subject, List<Difference> all, OptionalDouble limit) {
    List<Difference> rows = Outputs.widest(all, MAX_ROWS).stream().map(all::get).toList();
    DoubleStream values =
        rows.stream()
            .flatMapToDouble(
                row -> DoubleStream.concat(row.found().stream(), row.bound().stream()));
    Scale scale = Scale.fromZero(DoubleStream.concat(values, limit.stream()));
    Html html = new Html();
    html.add("<table><tr><th>{}<th class=number>Found<th class=number>Bound", subject);
    html.add("<th class=bars>{}", scale.isLogarithmic() ? "Logarithmic scale" : "");
    for (Difference row : rows) {
      html.add(
          "<tr><td class=name>{}<td class=number>{}<td class=number>{}<td><div class=bar>",
          row.name(),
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
    html.add("</table>");
    if (rows.size() < all.size()) {
      html.add("<p class=hint>The {} of {} with the largest bounds.</p>", rows.size(), all.size());
    }
    return html;
  }

  private static String percent(Scale scale, OptionalDouble value) {
    return Numbers.nearest(100 * scale.position(value.orElse(0)), 4);
  }
}
