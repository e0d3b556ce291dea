package org.hexagondiff.app.report.html;

import java.io.IOException;
import java.util.Arrays;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.hexagondiff.Network;
import org.hexagondiff.Region;
import org.hexagondiff.Score;
import org.hexagondiff.Witness;
import org.hexagondiff.app.report.Claims;
import org.hexagondiff.app.report.Numbers;
import org.hexagondiff.app.report.Outputs;

/** Shows an input, as pictures or as numbers, and what both networks return for it. */
final class WitnessView {
  private static final int MAX_ROWS = 12;
  private static final int DIGITS = 9;

  private record Box(double[] lower, double[] upper) {
    boolean holds(double[] input) {
      return IntStream.range(0, input.length)
          .allMatch(i -> lower[i] <= input[i] && input[i] <= upper[i]);
    }

    double[] centre() {
      return IntStream.range(0, lower.length)
          .mapToDouble(i -> lower[i] / 2 + upper[i] / 2)
          .toArray();
    }
  }

  private WitnessView() {}

  static Html input(Witness witness, Optional<Region> region, Network network) throws IOException {
    double[] input = witness.input();
    Optional<double[]> sample = region.flatMap(Region::sample);
    Optional<Box> box = region.flatMap(boxes -> boxOf(boxes, input));
    Optional<Picture> picture = Picture.of(network.inputShape());
    return (picture.isPresent()
            ? pictures(picture.get(), input, sample, box)
            : numbers(network, input, sample, box))
        .add(
            "<details><summary>All {} values</summary><code>{}</code></details>",
            input.length,
            Arrays.toString(input));
  }

  static Html outputs(Witness witness) {
    double[] first = witness.first();
    double[] second = witness.second();
    int furthest = witness.furthest().flat();
    List<Integer> shown = Outputs.telling(witness, MAX_ROWS);
    Html html = new Html().add("<table><tr><th>Output<th class=number>First");
    html.add("<th class=number>Second<th class=number>Difference");
    for (int i : shown) {
      html.add("<tr><td class=name>{}", witness.output(i));
      cell(html, Numbers.nearest(first[i], DIGITS), false);
      cell(html, Numbers.nearest(second[i], DIGITS), false);
      cell(html, Numbers.nearest(second[i] - first[i], 3), i == furthest);
    }
    return ended(html, shown.size(), first.length, "that are furthest apart");
  }

  static Html scores(Witness witness) {
    List<Score> shown = Outputs.leading(witness.scores(), MAX_ROWS);
    Html html = new Html().add("<table><tr><th>Class{}", Claims.row(witness));
    html.add("<th class=number>First<th class=number>Second");
    for (Score score : shown) {
      html.add("<tr><td class=name>{}", score.label());
      cell(html, score(score.first()), score.firstPicks());
      cell(html, score(score.second()), score.secondPicks());
    }
    return ended(html, shown.size(), witness.scores().size(), "with the highest scores");
  }

  private static String score(double value) {
    return Double.isNaN(value) ? "none" : Numbers.nearest(value, DIGITS);
  }

  private static Html ended(Html table, int shown, int all, String which) {
    table.add("</table>");
    return shown < all ? table.add("<p class=hint>The {} of {} {}.</p>", shown, all, which) : table;
  }

  private static void cell(Html html, String value, boolean marked) {
    html.add(marked ? "<td class=number><mark>{}</mark>" : "<td class=number>{}", value);
  }

  private static Optional<Box> boxOf(Region region, double[] input) {
    return IntStream.range(0, region.boxCount())
        .mapToObj(b -> new Box(region.lower(b), region.upper(b)))
        .filter(box -> box.holds(input))
        .findFirst();
  }

  /** A sample and the input share their black and white, so that the eye can compare them. */
  private static Html pictures(
      Picture picture, double[] input, Optional<double[]> sample, Optional<Box> box)
      throws IOException {
    DoubleSummaryStatistics range =
        DoubleStream.concat(Arrays.stream(input), Arrays.stream(sample.orElse(input)))
            .summaryStatistics();
    Html html = new Html().add("<div class=pictures>");
    if (sample.isPresent()) {
      figure(html, picture.draw(sample.get(), range.getMin(), range.getMax()), "The sample");
    }
    String size = picture.height() + " by " + picture.width();
    figure(html, picture.draw(input, range.getMin(), range.getMax()), "The input, drawn " + size);
    Optional<double[]> origin = sample.or(() -> box.map(Box::centre));
    if (origin.isPresent()) {
      double[] offset = new double[input.length];
      Arrays.setAll(offset, i -> input[i] - origin.get()[i]);
      double reach = Arrays.stream(offset).map(Math::abs).max().orElseThrow();
      if (reach > 0) {
        figure(
            html,
            picture.draw(offset, -reach, reach),
            ("Its offset from " + (sample.isPresent() ? "the sample" : "the box's centre"))
                + ("; grey is 0, white +" + Numbers.nearest(reach, 3)));
      }
    }
    return html.add("</div>");
  }

  private static void figure(Html html, String source, String caption) {
    html.add(
        "<figure><img src='{}' alt='{}'><figcaption>{}</figcaption></figure>",
        source,
        caption,
        caption);
  }

  private static Html numbers(
      Network network, double[] input, Optional<double[]> sample, Optional<Box> box) {
    Html html = new Html().add("<table><tr><th>Input<th class=number>Value");
    if (sample.isPresent()) {
      html.add("<th class=number>Sample<th class=number>Moved by");
    } else if (box.isPresent()) {
      html.add("<th class=number>Box from<th class=number>to");
    }
    int shown = Math.min(input.length, MAX_ROWS);
    for (int i = 0; i < shown; i++) {
      html.add("<tr><td class=name>{}", network.input(i));
      cell(html, Numbers.nearest(input[i], DIGITS), false);
      if (sample.isPresent()) {
        cell(html, Numbers.nearest(sample.get()[i], DIGITS), false);
        cell(html, Numbers.nearest(input[i] - sample.get()[i], 3), false);
      } else if (box.isPresent()) {
        cell(html, Numbers.nearest(box.get().lower[i], 6), false);
        cell(html, Numbers.nearest(box.get().upper[i], 6), false);
      }
    }
    return ended(html, shown, input.length, "that come first");
  }
}
