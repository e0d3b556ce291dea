package org.hexagondiff.cli;

import static org.hexagondiff.cli.Cli.models;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiffCommandTest {
  @Test
  void eachVerdictHasItsExitCode() {
    Cli.run("diff", models("nchw_vs_nhwc")).exits(0).prints("identical: the same real function");
    Cli.run("diff", models("cnn_ort_basic"))
        .exits(0)
        .prints("rounded: ", "no bound on the outputs");
    Cli.run("diff", models("cnn_ort_basic"), "--tolerance 0").exits(1);
    Cli.run("diff", models("mlp_qdq_tensor"))
        .exits(1)
        .prints("4 quantisers added", "3 weight tensors quantised");
    Cli.run("diff", models("mlp_permuted"))
        .exits(3)
        .prints("unknown: the graphs could not be lined up");
    Cli.cancelled("diff", models("cnn_ort_basic")).exits(3).prints("unknown: stopped");
  }

  @Test
  void textJsonAndReportListTheSameChanges(@TempDir Path folder) throws IOException {
    List<Object> diff =
        List.of("diff", models("mlp_relu_fp16w"), "--around", Cli.TESTDATA.resolve("samples.csv"));
    Cli.Node json = Cli.run(diff, "--json").exits(1).json();
    assertEquals("changed", json.text("verdict"));
    assertEquals(10, json.number("runs"));
    List<Cli.Node> changes = json.get("changes").items();
    assertEquals(
        List.of("weights", "constants"),
        changes.stream().limit(2).map(change -> change.text("kind")).toList());
    double apart = json.get("outputs").items().get(0).number("difference");
    assertTrue(apart > 1e-4 && apart < 1e-2);
    String node = changes.get(0).get("first").items().get(0).text();
    Path report = folder.resolve("report.html");
    Cli.run(diff, "--report", report)
        .exits(1)
        .prints("changed: 3 weight tensors rounded to float16", node, "10 samples of");
    assertTrue(Files.readString(report).contains(">" + node));
  }

  @Test
  void aSizeThatWasChosenIsInTheVerdict() {
    List<Path> pair =
        List.of(Cli.file("cnn_fp16w", "first.onnx"), Cli.file("cnn_fp16w", "first.onnx"));
    Cli.run("diff", pair)
        .exits(0)
        .prints("for every input in which 'input' has the shape [1, 1, 8, 8]");
    Cli.run("diff", pair, "--shape input=3x1x8x8").exits(0).prints("the shape [3, 1, 8, 8]");
    Cli.run("diff", pair, "--shape image=3x1x8x8")
        .isRefused("neither model has an input named 'image'");
  }
}
