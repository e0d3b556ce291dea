package org.hexagondiff.cli;

import static org.hexagondiff.cli.Cli.file;
import static org.hexagondiff.cli.Cli.models;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.hexagondiff.Network;
import org.hexagondiff.Samples;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each flag's counterexample must be the input that its parameters lead to. */
@Timeout(120)
class RegionFlagsTest {
  private static final String PAIR = "mlp_weight_int8";
  private static final String REFUTE = "--epsilon 1e-4 --threads 1 --json";

  @TempDir Path folder;
  private double[] sample;
  private double[] next;
  private Path one;

  @BeforeEach
  void readSamples() throws IOException {
    Network network = Network.load(file(PAIR, "first.onnx"));
    Samples samples = Samples.read(Cli.TESTDATA.resolve("samples.csv"), network);
    sample = samples.get(0);
    next = samples.get(1);
    one = csv("one.csv", sample);
  }

  @Test
  void scaleShiftAndClipCombine() throws IOException {
    Cli.Node found = counterexample("--around", one, "--shift 0.2 --scale 0.1 --clip 0,1");
    double shift = found.get("parameters").number("shift");
    double scale = found.get("parameters").number("scale");
    assertTrue(Math.abs(shift) <= 0.2 + 1e-15 && Math.abs(scale - 1) <= 0.1 + 1e-15);
    assertInput(found, i -> Math.max(0, Math.min(1, sample[i] * scale + shift)));
    Cli.run("check", models(PAIR), "--around", one, "--shift 0.2 --epsilon 1e-4")
        .exits(1)
        .prints("counterexample for sample 0 at shift ");
  }

  @Test
  void alongAddsEachRow() throws IOException {
    Cli.Node found = counterexample("--around", one, "--along", csv("along.csv", next, sample));
    Cli.Node factors = found.get("parameters");
    assertInput(
        found,
        i -> sample[i] * (1 + factors.number("along_1")) + next[i] * factors.number("along_0"));
  }

  @Test
  void betweenJoinsEachSampleToTheNext() throws IOException {
    Cli.Node found = counterexample("--around", csv("two.csv", sample, next), "--between");
    double way = found.get("parameters").number("between");
    assertInput(found, i -> sample[i] + way * (next[i] - sample[i]));
    Cli.run("check", models(PAIR), "--around", one, "--between --top-1")
        .isRefused("one.csv: ", "two samples");
  }

  @Test
  void radiiAndRangesStateTheSameBox() throws IOException {
    double[] radii = new double[sample.length];
    radii[27] = 0.25;
    StringBuilder ranges = new StringBuilder("low,high\n");
    for (int i = 0; i < sample.length; i++) {
      ranges.append((sample[i] - radii[i]) + "," + (sample[i] + radii[i]) + "\n");
    }
    Path table = Files.writeString(folder.resolve("ranges.csv"), ranges);
    String root = "--no-attack --max-subproblems 1 --json";
    assertEquals(
        Cli.run("bound", models(PAIR), "--ranges", table, root).exits(0).json().number("bound"),
        Cli.run("bound", models(PAIR), "--around", one, "--radii", csv("radii.csv", radii), root)
            .exits(0)
            .json()
            .number("bound"));
  }

  @ParameterizedTest
  @CsvSource({
    "--shift 0.1, shifted by up to 0.1",
    "--scale 0.1 --rtol 0.001, scaled by 1 ± 0.1",
    "--between, from each sample to the next",
    "--along, along the directions in",
    "--radii, with the radii in"
  })
  void boundEnclosesItsWorstInputAndReportsTheRegion(String flags, String words)
      throws IOException {
    Path report = folder.resolve("report.html");
    List<Path> file = flags.matches("--along|--radii") ? List.of(csv("rows.csv", next)) : List.of();
    Cli.Node json =
        Cli.run(
                "bound",
                models(PAIR),
                "--around",
                csv("two.csv", sample, next),
                flags,
                file,
                "--threads 1 --max-subproblems 2 --json --report",
                report)
            .exits(0)
            .json();
    double rtol = flags.contains("--rtol") ? 0.001 : 0;
    double[] first = json.get("worst").numbers("first");
    double[] second = json.get("worst").numbers("second");
    double largest =
        IntStream.range(0, first.length)
            .mapToDouble(i -> Math.abs(second[i] - first[i]) - rtol * Math.abs(first[i]))
            .max()
            .orElseThrow();
    // The input that is given has been rounded to float32.
    assertEquals(largest, json.number("found"), 1e-6);
    assertTrue(largest <= json.number("bound"));
    String page = Files.readString(report);
    assertTrue(page.contains(words) && page.contains("The worst input found"), flags);
  }

  private Cli.Node counterexample(Object... region) throws IOException {
    return Cli.run("check", models(PAIR), List.of(region), REFUTE)
        .exits(1)
        .json()
        .get("counterexample");
  }

  private void assertInput(Cli.Node counterexample, IntToDoubleFunction expected) {
    double[] input = counterexample.numbers("input");
    assertArrayEquals(
        IntStream.range(0, sample.length).mapToDouble(expected).toArray(), input, 1e-6);
    assertTrue(Arrays.stream(input).allMatch(value -> value == (float) value));
  }

  private Path csv(String name, double[]... rows) throws IOException {
    return Files.write(
        folder.resolve(name),
        Arrays.stream(rows).map(row -> Arrays.toString(row).replaceAll("[\\[\\] ]", "")).toList());
  }
}
