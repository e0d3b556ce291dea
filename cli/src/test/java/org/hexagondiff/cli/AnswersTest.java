package org.hexagondiff.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What an answer says beside its verdict. */
class AnswersTest {
  private static final Path SAMPLES = Cli.TESTDATA.resolve("samples.csv");

  @TempDir Path folder;

  private static Cli check(String fault, Object... flags) {
    String pair = "faults/" + fault;
    return Cli.run(
        "check", Cli.models(pair), "--around", Cli.file(pair, "sample.npz"), List.of(flags));
  }

  /** At these samples, the difference is above the epsilon for some and below it for others. */
  private static Cli gate(Object... flags) {
    return Cli.run(
        "check",
        Cli.models("mlp_weight_int8"),
        "--around",
        SAMPLES,
        "--radius 0 --epsilon 0.065",
        List.of(flags));
  }

  @Test
  void theOutputAndTheNodeAreNamed() throws IOException {
    String question = "--radius 0.05 --epsilon 0.001 --threads 1";
    check("output_not_named", question)
        .exits(1)
        .prints("output c_out[0, 0, 7] differs", "'normalizer/Div'");
    Cli.Node json = check("rewired_not_located", question, "--json").json();
    assertEquals("y", json.get("counterexample").get("output").text("name"));
    assertEquals("merged_slice", json.get("parting").get("second").items().get(0).text());
  }

  @Test
  void topOneShowsTheScoresThatDecidedAndNoOutputThatItLeavesOut() throws IOException {
    Cli cli = check("label_shows_other_output", "--radius 0.05 --top-1").exits(1);
    cli.prints("<- the first's class", "<- the second's class", "'action_net'");
    assertFalse(cli.out().contains("difference"), cli.out());
    Cli.Node scores =
        check("label_shows_other_output", "--radius 0.05 --top-1 --json")
            .json()
            .get("counterexample")
            .get("scores");
    assertTrue(scores.numbers("first")[0] > scores.numbers("first")[1]);
    assertTrue(scores.numbers("second")[0] < scores.numbers("second")[1]);
  }

  @Test
  void aNanIsNamedWithItsModelAndNode() {
    Cli cli = check("nan_at_sample", "--radius 0 --epsilon 0.001").exits(3);
    cli.prints("node 'slope' of the second model gives NaN at the sample");
    assertFalse(cli.out().contains("smaller region"), cli.out());
  }

  @Test
  void aGatePassesAtItsShareAndSavesEveryCounterexample() throws IOException {
    Cli.Node summary = gate("--json").exits(1).json().get("summary");
    int proved = (int) summary.number("equivalent");
    assertTrue(proved > 1 && proved < 9, summary.toString());
    Path found = folder.resolve("found");
    gate("--at-least 0." + proved, "--counterexamples", found)
        .exits(0)
        .prints(
            "passed: " + proved + " of 10 samples proved (" + proved + " needed)",
            "95% confidence");
    try (Stream<Path> files = Files.list(found)) {
      assertEquals(10 - proved, files.count());
    }
    Cli.Node failed = gate("--at-least 0." + proved + "1 --json").exits(1).json();
    assertEquals("failed", failed.get("gate").text("answer"));
    assertEquals(proved + 1, failed.get("gate").number("needed"));
    assertEquals(
        "null", gate("--at-least 0.1 --between --json").json().get("gate").text("lower_limit"));
    gate("--at-least 97").isRefused("such as 0.97");
    Cli.run("check", Cli.onBox("mlp_pruned"), "--top-1 --at-least 0.9").isRefused("needs --around");
  }

  @Test
  void aRowMayBeAGate() throws IOException {
    List<Path> models = Cli.models("mlp_weight_int8");
    String row =
        (models.get(0).toAbsolutePath() + "," + models.get(1).toAbsolutePath())
            + ("," + SAMPLES.toAbsolutePath() + ",0,epsilon,0.065,");
    Path list = folder.resolve("list.csv");
    Files.write(
        list,
        List.of(
            "id,first,second,around,radius,property,epsilon,at_least,expected",
            "low," + row + "0.1,equivalent",
            "high," + row + "0.9,different"));
    Path results = folder.resolve("results.csv");
    Path found = folder.resolve("found");
    Cli.run("batch", list, "--out", results, "--counterexamples", found).exits(0);
    String saved = Files.readString(results);
    assertTrue(saved.contains("the gate is passed") && saved.contains("the models part at"), saved);
    try (Stream<Path> files = Files.list(found)) {
      assertEquals(2 * gate("--json").json().get("summary").number("different"), files.count());
    }
    Cli.run("batch", list, "--out", results, "--resume").exits(0);
    Files.writeString(results, saved.replace("high,different", "high,equivalent"));
    Cli.run("batch", list, "--out", results, "--resume").exits(2).remarks("the gate is failed");

    Files.writeString(list, Files.readString(list).replace("0.9,different", "0.9,"));
    Files.writeString(results, saved);
    Path junit = folder.resolve("junit.xml");
    Cli.run("batch", list, "--out", results, "--resume", "--junit", junit).exits(1);
    assertTrue(Files.readString(junit).contains("failures=\"1\""));
  }

  @Test
  void theEnginesWordsAreKeptForVerbose() throws IOException {
    Path report = folder.resolve("report.html");
    Cli cli = Cli.run("check", Cli.onBox("mlp_relu_fp16w"), "--epsilon 0.01 -v --report", report);
    cli.remarks("subproblem", "paired", "kernels");
    String shown = cli.out() + Files.readString(report);
    for (String word : List.of("subproblem", "paired", "kernels")) {
      assertFalse(shown.contains(word), word);
    }
  }

  @Test
  void theReportMarksFailingSamplesAndDrawsTheSample() throws IOException {
    Path report = folder.resolve("report.html");
    Cli.Node json = gate("--shift 0.01 --clip 0,1 --json --report", report).json();
    String page = Files.readString(report);
    assertEquals(
        json.get("summary").number("different"),
        page.split("<tr class='different'", -1).length - 1);
    assertTrue(page.contains("offset from the sample"), page);
  }

  @Test
  void aFrameworksFileIsNamedWithItsExport() throws IOException {
    Path saved = Files.createDirectory(folder.resolve("saved"));
    Files.writeString(saved.resolve("saved_model.pb"), "graph");
    Path old = Files.writeString(folder.resolve("model.h5"), "\211HDF\r\n\32\n", ISO_8859_1);
    Cli.run("inspect", zip("model/data.pkl")).isRefused("a PyTorch file", "torch.onnx.export(");
    Cli.run("inspect", zip("metadata.json")).isRefused("a Keras file", "from_keras_model(");
    Cli.run("inspect", zip("x.npy")).isRefused("not an ONNX model");
    Cli.run("inspect", old).isRefused("Keras", "from_keras_model(");
    Cli.run("diff", saved, saved).isRefused("SavedModel", "from_saved_model(");
  }

  private Path zip(String entry) throws IOException {
    Path file = folder.resolve("model.bin");
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(file))) {
      zip.putNextEntry(new ZipEntry(entry));
    }
    return file;
  }
}
