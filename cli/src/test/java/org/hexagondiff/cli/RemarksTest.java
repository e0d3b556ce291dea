package org.hexagondiff.cli;

import static org.hexagondiff.cli.Cli.models;
import static org.hexagondiff.cli.Cli.onBox;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What stands beside a verdict: its notes, and the advice after an unknown. */
@Timeout(120)
class RemarksTest {
  private static final List<Object> AROUND =
      List.of(models("mlp_relu_fp16w"), "--around", Cli.TESTDATA.resolve("samples.csv"));

  @TempDir Path folder;

  @Test
  void premiseThatIsNeverMetIsSaidEverywhere() throws IOException {
    Path report = folder.resolve("report.html");
    String never = "--top-1 --confidence 0.99999999999999";
    Cli.run("check", onBox("mlp_relu_fp16w"), never, "--scores logits --report", report)
        .exits(0)
        .prints("note: The premise is never met");
    assertTrue(Files.readString(report).contains("The premise is never met"));
    assertEquals(
        "true", Cli.run("check", onBox("mlp_relu_fp16w"), never, "--json").json().text("vacuous"));
    Cli.Node json = Cli.run("check", AROUND, "--radius 0.001", never, "--json").exits(0).json();
    assertEquals(10, json.get("summary").number("vacuous"));
  }

  @Test
  void scoresSayWhatAConfidenceMeans() throws IOException {
    List<Object> check =
        List.of("check", onBox("faults/confidence_binary"), "--top-1 --confidence 0.9 --scores");
    Cli.run(check, "probabilities").exits(1);
    Cli.run(check, "logits").exits(0).prints("never met");
  }

  @Test
  void labelsArePrintedAndNamedWhenLeftOut() throws IOException {
    Cli.run("check", onBox("faults/label_table"), "--top-1").exits(1).prints("class 7", "class 3");
    Cli.Node json = Cli.run("check", onBox("faults/label_table"), "--epsilon 1 --json").json();
    String label = json.get("left_out").items().get(0).text();
    Cli.run("check", onBox("faults/label_table"), "--epsilon 1").exits(0).prints("note: ", label);
  }

  @Test
  void relativeToleranceIsInTheClaim() {
    Cli.run("check", onBox("mlp_relu_fp16w"), "--epsilon 0.001 --rtol 0.05")
        .exits(1)
        .prints("output[0, 9] differs by more than 0.001 + 0.05 * |first|");
    Cli.run("check", onBox("mlp_relu_fp16w"), "--epsilon 0.0025 --rtol 0.05 --max-subproblems 1")
        .exits(0);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "check --radius 0.5 --epsilon 0.05 --no-attack --max-subproblems 2",
        "check --shift 0.1 --top-1 --timeout 0",
        "check --radius 0 --epsilon 0.003 --no-attack --arithmetic float32 --max-subproblems 2",
        "bound --radius 0.5 --gap 0 --max-subproblems 2"
      })
  void nextCommandCanBeRun(String line) throws IOException {
    String[] words = line.split(" ", 2);
    Cli.Node json = Cli.run(words[0], AROUND, words[1], "--json").json();
    assertEquals("unknown", json.text("verdict"));
    assertTrue(json.get("outlook").text("more_time_helps").matches("true|false"));
    String next = json.text("next");
    Cli.run(words[0], AROUND, words[1]).prints("more time", "try next", "    hexagondiff ");
    // Cancelled, it gets as far as the search and no further.
    Cli.cancelled(next.substring("hexagondiff ".length())).exits(3);
  }
}
