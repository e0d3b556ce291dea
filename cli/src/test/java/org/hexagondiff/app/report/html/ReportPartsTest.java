package org.hexagondiff.app.report.html;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.DoubleStream;
import javax.imageio.ImageIO;
import org.hexagondiff.Difference;
import org.hexagondiff.Progress;
import org.hexagondiff.app.report.Answer;
import org.hexagondiff.app.report.Numbers;
import org.junit.jupiter.api.Test;

class ReportPartsTest {
  private static final OptionalDouble NONE = OptionalDouble.empty();

  @Test
  void namesStayText() throws IOException {
    String name = "<script>'{}\"&";
    Page report = new Page(new Answer(Answer.Kind.UNKNOWN, name), NONE);
    report.fact(name, name);
    report.notes(List.of(name));
    report.table("Title", "Hint", List.of("Name"), List.of(List.of(name)));
    report.intervals("Samples", "Sample", List.of(new Difference(name, NONE, NONE)));
    String page = report.html();
    assertFalse(page.contains("<script"));
    assertEquals(7, page.split("&lt;script&gt;&#39;\\{}&quot;&amp;", -1).length);
  }

  @Test
  void barsAreProportional() {
    Difference row = new Difference("0", OptionalDouble.of(1), OptionalDouble.of(2));
    String table = IntervalTable.of("Output", List.of(row), OptionalDouble.of(4)).toString();
    assertTrue(table.contains("class=found style='width:25%'"), table);
    assertTrue(table.contains("class=bound style='width:50%'"), table);
    assertTrue(table.contains("class=limit style='left:100%'"), table);
  }

  @Test
  void chartSurvivesZerosAndGaps() {
    List<Progress> points =
        List.of(
            new Progress(0, 1, 1, OptionalDouble.of(Double.POSITIVE_INFINITY), NONE),
            new Progress(0, 1, 0, OptionalDouble.of(0), OptionalDouble.of(0)));
    String svg = IntervalChart.overTime(points, OptionalDouble.of(0)).toString();
    assertFalse(svg.contains("NaN") || svg.contains("Infinity"), svg);
  }

  @Test
  void axesHaveRoundNumbers() {
    assertEquals("0 0.2 0.4 0.6 0.8", ticks(Scale.linear(0, 0.737)));
    assertEquals("0.0229 0.023 0.0231 0.0232", ticks(Scale.linear(0.02293, 0.02319)));
    assertEquals("0.001 0.01 0.1 1 10", ticks(Scale.around(DoubleStream.of(0.0037, 4.1))));
  }

  private static String ticks(Scale scale) {
    return String.join(" ", scale.ticks().stream().map(at -> Numbers.nearest(at, 10)).toList());
  }

  @Test
  void aLongTableWithoutBoundsKeepsTheLargestDifferenceFound() {
    List<Difference> rows = new ArrayList<>();
    for (int k = 0; k < 300; k++) {
      rows.add(new Difference("y[" + k + "]", OptionalDouble.of(k), OptionalDouble.empty()));
    }
    String table = IntervalTable.of("Output", rows, OptionalDouble.empty()).toString();
    assertTrue(table.contains("y[299]") && !table.contains("y[0]"), table);
  }

  @Test
  void onlyImagesArePictures() {
    assertEquals(
        Optional.of(new Picture(28, 28, Picture.Colours.GREY)), Picture.of(List.of(1, 784, 1)));
    assertEquals(Optional.empty(), Picture.of(List.of(1, 1, 1, 5)));
    assertEquals(Optional.empty(), Picture.of(List.of(1, 16)));
    assertEquals(Optional.empty(), Picture.of(List.of(1, 5, 32, 32)));
  }

  @Test
  void pixelsLandInPlaceInEitherLayout() throws IOException {
    int pixel = 2 * 10 + 7;
    assertEquals(0x00ff00, lit(List.of(1, 3, 8, 10), 80 + pixel).getRGB(7, 2) & 0xffffff);
    assertEquals(0x00ff00, lit(List.of(1, 8, 10, 3), 3 * pixel + 1).getRGB(7, 2) & 0xffffff);
  }

  private static BufferedImage lit(List<Integer> shape, int index) throws IOException {
    double[] values = new double[240];
    values[index] = 1;
    String uri = Picture.of(shape).orElseThrow().draw(values, 0, 1);
    byte[] png = Base64.getDecoder().decode(uri.substring(uri.indexOf(',') + 1));
    return ImageIO.read(new ByteArrayInputStream(png));
  }
}
