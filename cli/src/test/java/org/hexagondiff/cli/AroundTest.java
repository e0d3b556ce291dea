package org.hexagondiff.cli;

import static org.hexagondiff.cli.Cli.models;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class AroundTest {
  private static final Path SAMPLES = Cli.TESTDATA.resolve("samples.csv");
  private static final List<Object> AROUND =
      List.of(models("mlp_relu_fp16w"), "--around", SAMPLES, "--radius 0.01");

  @Test
  void summarySaysHowManyWereProved(@TempDir Path folder) throws IOException {
    Path report = folder.resolve("report.html");
    Cli.run("check", AROUND, "--epsilon 0.05 --report", report)
        .exits(0)
        .prints("equivalent: 10 of 10 samples proved, 0 different, 0 unknown");
    assertTrue(Files.readString(report).contains("9 <b>equivalent"));
  }

  @Test
  void eachCounterexampleLiesInItsOwnClippedBox() throws IOException {
    Cli.Node json =
        Cli.run("check", AROUND, "--clip 0,1 --epsilon 1e-5 --threads 3 --json").exits(1).json();
    assertEquals(10, json.get("summary").number("different"));
    List<String> lines = Files.readAllLines(SAMPLES);
    for (int s = 0; s < lines.size(); s++) {
      Cli.Node result = json.get("samples").items().get(s);
      double[] input = result.get("counterexample").numbers("input");
      double[] sample =
          Arrays.stream(lines.get(s).split(",")).mapToDouble(Double::parseDouble).toArray();
      assertEquals(s, result.number("sample"));
      assertArrayEquals(sample, input, 0.01 + 1e-15);
      assertTrue(Arrays.stream(input).allMatch(x -> x >= 0 && x <= 1));
      assertTrue(result.number("found") <= json.number("found"));
    }
  }

  @Test
  void boundCoversEverySample() throws IOException {
    Cli.Node json = Cli.run("bound", AROUND, "--max-subproblems 1 --json").exits(0).json();
    assertEquals(
        json.get("samples").items().stream()
            .mapToDouble(s -> s.number("bound"))
            .max()
            .orElseThrow(),
        json.number("bound"));
  }

  @Test
  void samplesLeftOutByCtrlCAreNotProved() throws IOException {
    Cli.Node json = Cli.cancelled("check", AROUND, "--epsilon 0.05 --json").exits(3).json();
    assertEquals("null", json.text("bound"));
    assertEquals("cancelled", json.text("reason"));
    assertEquals(10, json.get("summary").number("unknown"));
    Cli.cancelled("bound", AROUND).exits(3);
  }

  @Test
  void sampleOutsideTheClipIsRefusedBeforeAnySearch() {
    Cli.run("check", AROUND, "--clip 0,0.5 --top-1").isRefused("sample 0: input 3 is 1.0, outside");
  }
}
