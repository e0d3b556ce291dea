package org.hexagondiff.app.report.html;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.hexagondiff.Region;
import org.hexagondiff.Witness;
import org.hexagondiff.app.report.Claims;
import org.hexagondiff.app.report.Numbers;
import org.hexagondiff.app.report.Outputs;

/** Shows an input, as pictures or as numbers, and what both networks return for it. */
final class WitnessView {
  private static final int MAX_ROWS = 20;
  private static final int DIGITS = 9;

  private record Box(double[] lower, double[] upper) {
    boolean holds(double[] input) {
      return IntStream.range(0, input.length)
          .allMatch(i -> lower[i] <= input[i] && input[i] <= upper[i]);
    }
  }

  private WitnessView() {}

  static Html input(Witness witness, Optional<Region> region, List<Integer> inputShape)
      throws IOException {
    double[] input = witness.input();
    Optional<Box> box = region.flatMap(boxes -> boxOf(boxes, input));
    Optional<Picture> picture = Picture.of(inputShape);
    return (picture.isPresent() ? pictures(picture.get(), input, box) : numbers(input, box))
        .add(
            "<details><summary>All {} values</summary><code>{}</code></details>",
            input.length,
            Arrays.toString(input));
  }

  static Html outputs(Witness witness, double rtol) {
    double[] first = witness.first();
    double[] second = witness.second();
    List<Integer> shown = Outputs.telling(witness, rtol, MAX_ROWS);
    Html html = new Html().add("<table><tr><th>Output<th class=number>First");
    html.add("<th class=number>Second<th class=number>Difference");
    for (int i : shown) {
      html.add("<tr><td>{}", i);
      cell(html, Numbers.nearest(first[i], DIGITS), i == Outputs.largest(witness, first));
      cell(html, Numbers.nearest(second[i], DIGITS), i == Outputs.largest(witness, second));
      cell(html, Numbers.nearest(second[i] - first[i], 6), i == Outputs.furthest(witness, 0));
    }
    return html.add(
        "</table><p class=hint>{} of {} outputs{}. The largest of each column is marked.</p>",
        shown.size(),
        first.length,
        witness.rowOutputs().isEmpty() ? "" : Claims.row(witness));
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

  private static Html pictures(Picture picture, double[] input, Optional<Box> box)
      throws IOException {
    double low = Arrays.stream(input).min().orElseThrow();
    double high = Arrays.stream(input).max().orElseThrow();
    Html html = new Html().add("<div class=pictures>");
    String size = picture.height() + " by " + picture.width();
    figure(html, picture.draw(input, low, high), "The input, drawn " + size);
    if (box.isPresent()) {
      double[] offset = new double[input.length];
      Arrays.setAll(offset, i -> input[i] - (box.get().lower[i] / 2 + box.get().upper[i] / 2));
      double reach = Arrays.stream(offset).map(Math::abs).max().orElseThrow();
      figure(
          html,
          picture.draw(offset, -reach, reach),
          "Its offset from the box's centre; white is +" + Numbers.nearest(reach, 3));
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

  private static Html numbers(double[] input, Optional<Box> box) {
    Html html = new Html().add("<table><tr><th>Input<th class=number>Value");
    if (box.isPresent()) {
      html.add("<th class=number>Box from<th class=number>to");
    }
    for (int i = 0; i < Math.min(input.length, MAX_ROWS); i++) {
      html.add("<tr><td>{}", i);
      cell(html, Numbers.nearest(input[i], DIGITS), false);
      if (box.isPresent()) {
        cell(html, Numbers.nearest(box.get().lower[i], DIGITS), false);
        cell(html, Numbers.nearest(box.get().upper[i], DIGITS), false);
      }
    }
    return html.add("</table>");
  }
}
