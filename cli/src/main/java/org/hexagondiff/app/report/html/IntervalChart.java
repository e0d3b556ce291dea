package org.hexagondiff.app.report.html;

import java.util.List;
import java.util.OptionalDouble;
import java.util.function.Function;
import java.util.stream.DoubleStream;
import org.hexagondiff.Progress;
import org.hexagondiff.Reach;
import org.hexagondiff.app.report.Numbers;

/** Draws the bound and the difference found, against time or against a region's size, in SVG. */
final class IntervalChart {
  private static final int LEFT = 76;
  private static final int RIGHT = 470;
  private static final int TOP = 12;
  private static final int BOTTOM = 170;

  /** Past its cliff a bound grows so fast that it would flatten all else. */
  private static final double HEADROOM = 1e3;

  private record Point(double at, OptionalDouble bound, OptionalDouble found) {}

  private final List<Point> points;
  private final Scale across;
  private final Scale up;
  private final Html svg = new Html();

  private IntervalChart(List<Point> points, Scale across, OptionalDouble limit, double ceiling) {
    this.points = points;
    this.across = across;
    DoubleStream values =
        points.stream()
            .flatMapToDouble(p -> DoubleStream.concat(p.found().stream(), p.bound().stream()))
            .map(value -> Math.min(value, ceiling));
    up = Scale.around(DoubleStream.concat(values, limit.stream()));
  }

  static Html overTime(List<Progress> history, OptionalDouble limit) {
    List<Point> points =
        history.stream().map(p -> new Point(p.seconds(), p.bound(), p.found())).toList();
    Scale time = Scale.linear(0, Math.max(points.get(points.size() - 1).at(), 1e-6));
    IntervalChart chart = new IntervalChart(points, time, limit, Double.POSITIVE_INFINITY);
    chart.axes(" s", limit);
    chart.curve("bound", Point::bound, true);
    chart.curve("found", Point::found, true);
    return chart.picture("The bound against time");
  }

  static Html overSize(Reach reach, OptionalDouble limit) {
    List<Point> points =
        reach.points().stream().map(p -> new Point(p.radius(), p.bound(), p.found())).toList();
    Scale size = Scale.around(points.stream().mapToDouble(Point::at).filter(at -> at > 0));
    double usual =
        limit.orElse(points.stream().mapToDouble(p -> p.found().orElse(0)).max().orElse(0));
    IntervalChart chart =
        new IntervalChart(
            points, size, limit, usual > 0 ? HEADROOM * usual : Double.POSITIVE_INFINITY);
    chart.axes("", limit);
    reach.proved().ifPresent(at -> chart.upright("proved", at));
    reach.refuted().ifPresent(at -> chart.upright("refuted", at));
    chart.curve("bound", Point::bound, false);
    chart.curve("found", Point::found, false);
    return chart.picture("The bound and the difference found against the size of the region");
  }

  private Html picture(String label) {
    return new Html()
        .add("<svg viewBox='0 0 500 196' role=img aria-label='{}'>{}</svg>", label, svg);
  }

  private void axes(String unit, OptionalDouble limit) {
    for (double value : up.ticks()) {
      rule("grid", value);
      svg.add(
          "<text x='{}' y='{}' dy='4' text-anchor='end'>{}</text>",
          LEFT - 8,
          y(value),
          label(value));
    }
    for (double at : across.ticks()) {
      svg.add(
          "<text x='{}' y='{}' text-anchor='middle'>{}</text>",
          x(at),
          BOTTOM + 20,
          label(at) + unit);
    }
    limit.ifPresent(value -> rule("limit", value));
  }

  /** A small power of ten is short with an exponent. */
  private static String label(double tick) {
    String plain = Numbers.nearest(tick, 10);
    return plain.matches("0\\.0000+\\d")
        ? plain.charAt(plain.length() - 1) + "e-" + (plain.length() - 2)
        : plain;
  }

  private void rule(String style, double value) {
    svg.add("<path class='{}' d='M{} {}H{}'/>", style, LEFT, y(value), RIGHT);
  }

  private void upright(String style, double at) {
    svg.add("<path class='{}' d='M{} {}V{}'/>", style, x(at), TOP, BOTTOM);
  }

  /** Steps get a dot at their end, and a line one at every point. */
  private void curve(String style, Function<Point, OptionalDouble> figure, boolean steps) {
    List<Point> known = points.stream().filter(p -> figure.apply(p).isPresent()).toList();
    StringBuilder path = new StringBuilder();
    for (int i = 0; i < known.size(); i++) {
      String x = x(known.get(i).at());
      String y = y(figure.apply(known.get(i)).getAsDouble());
      path.append(i == 0 ? "M" + x + " " + y : steps ? "H" + x + "V" + y : "L" + x + " " + y);
      if (!steps || i == known.size() - 1) {
        svg.add("<circle class='{}' cx='{}' cy='{}' r='3'/>", style, x, y);
      }
    }
    svg.add("<path class='{}' d='{}'/>", style, path);
  }

  private String x(double at) {
    return Numbers.nearest(LEFT + (RIGHT - LEFT) * across.position(at), 4);
  }

  private String y(double value) {
    return Numbers.nearest(BOTTOM - (BOTTOM - TOP) * up.position(value), 4);
  }
}
