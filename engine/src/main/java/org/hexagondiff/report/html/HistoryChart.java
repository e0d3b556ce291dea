package org.hexagondiff.report.html;

import java.util.List;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import org.hexagondiff.Progress;
import org.hexagondiff.report.Numbers;

/** Draws the bound and the difference found against time, as steps in SVG. */
final class HistoryChart {
  private static final int LEFT = 76;
  private static final int RIGHT = 470;
  private static final int TOP = 12;
  private static final int BOTTOM = 170;
  private static final int TICKS = 4;

  private final List<Progress> points;
  private final double seconds;
  private final Scale scale;
  private final Html svg = new Html();

  private HistoryChart(List<Progress> points, OptionalDouble limit) {
    this.points = points;
    seconds = Math.max(points.get(points.size() - 1).seconds(), 1e-6);
    DoubleStream values =
        points.stream()
            .flatMapToDouble(p -> DoubleStream.concat(p.found().stream(), p.bound().stream()));
    scale = Scale.around(DoubleStream.concat(values, limit.stream()));
  }

  static Html of(List<Progress> points, OptionalDouble limit) {
    HistoryChart chart = new HistoryChart(points, limit);
    chart.axes();
    if (limit.isPresent()) {
      chart.rule("limit", limit.getAsDouble());
    }
    chart.steps("bound", Progress::bound);
    chart.steps("found", Progress::found);
    return new Html()
        .add(
            "<svg viewBox='0 0 500 196' role=img aria-label='The bound against time'>{}</svg>",
            chart.svg);
  }

  private void axes() {
    for (int tick = 0; tick <= TICKS; tick++) {
      double value = scale.valueAt((double) tick / TICKS);
      double time = seconds * tick / TICKS;
      rule("grid", value);
      svg.add(
          "<text x='{}' y='{}' dy='4' text-anchor='end'>{}</text>",
          LEFT - 8,
          y(value),
          Numbers.nearest(value, 4));
      svg.add(
          "<text x='{}' y='{}' text-anchor='middle'>{} s</text>",
          x(time),
          BOTTOM + 20,
          Numbers.nearest(time, 3));
    }
  }

  private void rule(String style, double value) {
    svg.add("<path class='{}' d='M{} {}H{}'/>", style, LEFT, y(value), RIGHT);
  }

  private void steps(String style, Function<Progress, OptionalDouble> figure) {
    List<Progress> known = points.stream().filter(p -> figure.apply(p).isPresent()).toList();
    if (known.isEmpty()) {
      return;
    }
    StringBuilder path = new StringBuilder();
    for (Progress point : known) {
      String x = x(point.seconds());
      String y = y(figure.apply(point).getAsDouble());
      path.append(path.isEmpty() ? "M" + x + " " + y : "H" + x + "V" + y);
    }
    svg.add("<path class='{}' d='{}'/>", style, path);
    Progress last = known.get(known.size() - 1);
    svg.add(
        "<circle class='{}' cx='{}' cy='{}' r='3.5'/>",
        style,
        x(last.seconds()),
        y(figure.apply(last).getAsDouble()));
  }

  private String x(double time) {
    return Numbers.nearest(LEFT + (RIGHT - LEFT) * time / seconds, 4);
  }

  private String y(double value) {
    return Numbers.nearest(BOTTOM - (BOTTOM - TOP) * scale.position(value), 4);
  }
}
