package org.hexagondiff.cli;

import static org.hexagondiff.cli.Cli.models;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(120)
class RadiusCommandTest {
  private static final List<Path> PAIR = models("mlp_relu_fp16w");

  @TempDir Path folder;
  private List<Object> around;

  @BeforeEach
  void takeOneSample() throws IOException {
    List<String> lines = Files.readAllLines(Cli.TESTDATA.resolve("samples.csv"));
    Path one = Files.write(folder.resolve("one.csv"), lines.subList(0, 1));
    around = List.of(PAIR, "--around", one, "--threads 1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"radius", "shift", "scale"})
  void checkAgreesWithBothSizes(String of) throws IOException {
    Cli.Node json =
        Cli.run("radius", around, "--epsilon 0.004 --max-subproblems 4 --json --of", of)
            .exits(0)
            .json();
    Cli.Node sample = json.get("samples").items().get(0);
    assertEquals(of, json.text("of"));
    assertTrue(0 < sample.number("proved") && sample.number("proved") < sample.number("refuted"));
    assertEquals(sample.number("proved"), json.number("proved"));
    Cli.run("check", around, "--epsilon 0.004 --" + of, sample.text("proved")).exits(0);
    Cli.run("check", around, "--epsilon 0.004 --" + of, sample.text("refuted")).exits(1);
  }

  @Test
  void sampleThatFailsItselfIsRefutedAtZero() throws IOException {
    Cli.Node json = Cli.run("radius", around, "--epsilon 1e-9 --json").exits(0).json();
    assertEquals("null", json.text("proved"));
    assertEquals(0, json.get("samples").items().get(0).number("refuted"));
  }

  @Test
  void reportPlotsTheSearch() throws IOException {
    Path report = folder.resolve("report.html");
    Cli.run("radius", around, "--epsilon 0.004 --max-subproblems 1 --report", report)
        .exits(0)
        .prints("bounded: proved around every sample up to a radius of ");
    String page = Files.readString(report);
    for (String curve : List.of("bound", "found", "limit", "proved", "refuted")) {
      assertTrue(page.contains("<path class='" + curve + "' d='M"), curve);
    }
    assertFalse(page.contains("NaN"));
  }

  @Test
  void premiseThatIsNeverMetIsSaid() throws IOException {
    Path report = folder.resolve("report.html");
    Path sample = Files.writeString(folder.resolve("x.csv"), "1");
    // Read as logits, two probabilities never give a class 0.9.
    List<Object> radius =
        List.of(
            "radius",
            models("faults/confidence_binary"),
            "--top-1 --confidence 0.9 --scores logits --max-subproblems 1 --around",
            sample);
    Cli.run(radius, "--report", report).exits(0).prints("note: The premise is never met");
    assertTrue(Files.readString(report).contains("The premise is never met"));
    Cli.Node json = Cli.run(radius, "--json").json();
    assertEquals("true", json.text("vacuous"));
    assertEquals("true", json.get("samples").items().get(0).text("vacuous"));
  }

  @Test
  void outputThatIsLeftOutIsNamed() throws IOException {
    Path sample = Files.writeString(folder.resolve("x.csv"), "1");
    List<Object> radius =
        List.of("radius", models("faults/label_table"), "--epsilon 1 --around", sample);
    String label = Cli.run(radius, "--json").json().get("left_out").items().get(0).text();
    Cli.run(radius).exits(0).prints("note: ", label);
  }

  @Test
  void undecidedSampleGetsACommandThatDecidesIt() throws IOException {
    String flags = "--epsilon 0.003 --arithmetic float32 --no-attack --max-subproblems 1";
    String next = Cli.run("radius", around, flags, "--json").exits(3).json().text("next");
    Cli.run("radius", around, flags).prints("more time", next);
    Cli.run(next.substring("hexagondiff ".length())).exits(0);
  }

  @Test
  void cancelledSearchClaimsNothing() throws IOException {
    assertEquals(
        "null", Cli.cancelled("radius", around, "--top-1 --json").exits(3).json().text("proved"));
  }
}
