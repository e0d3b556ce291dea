package org.hexagondiff.cli;

import static org.hexagondiff.cli.Cli.file;
import static org.hexagondiff.cli.Cli.models;
import static org.hexagondiff.cli.Cli.onBox;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.hexagondiff.Network;
import org.hexagondiff.Region;
import org.hexagondiff.Specification;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
class CheckCommandTest {
  private static final String FP16 = "mlp_relu_fp16w";
  private static final String INT8 = "mlp_weight_int8";
  private static final Path RANDOM = Cli.TESTDATA.resolve("random.onnx");

  @TempDir Path folder;

  @Test
  void provesAndSaysWhat() {
    Cli cli = Cli.run("check", onBox(FP16), "--epsilon 0.05").exits(0);
    cli.prints(
        "equivalent: proved that no output differs by more than 0.05, in real numbers",
        "proven bound");
    assertEquals("", cli.err());
  }

  @Test
  void showsWhereTheOutputsPart() {
    Cli.run("check", onBox(FP16), "--epsilon 0.001")
        .exits(1)
        .prints("different: output[0, ", "largest difference found", "<- furthest apart");
    Cli.run("check", models(INT8), file(INT8, "edge.vnnlib"), "--top-1")
        .exits(1)
        .prints("the first network picks class", "<- the first's class", "<- the second's class");
  }

  @Test
  void jsonCounterexampleReplays() throws IOException {
    Cli.Node json = Cli.run("check", onBox(FP16), "--epsilon 0.001 --json").exits(1).json();
    assertEquals("different", json.text("verdict"));
    assertFalse(json.fields().containsKey("reason"));
    assertTrue(json.text("kernels").matches("scalar|vector-\\d+"));
    assertTrue(json.number("found") > 0.001 && json.number("bound") >= json.number("found"));
    Cli.Node counterexample = json.get("counterexample");
    double[] input = counterexample.numbers("input");
    Region box = Specification.read(file(FP16, "box.vnnlib")).region();
    for (int i = 0; i < input.length; i++) {
      assertTrue(box.lower(0)[i] <= input[i] && input[i] <= box.upper(0)[i]);
    }
    double[] first = Network.load(file(FP16, "first.onnx")).evaluate(input);
    double[] second = Network.load(file(FP16, "second.onnx")).evaluate(input);
    assertArrayEquals(first, counterexample.numbers("first"), 1e-9);
    assertArrayEquals(second, counterexample.numbers("second"), 1e-9);
    assertTrue(IntStream.range(0, 10).anyMatch(i -> Math.abs(first[i] - second[i]) > 0.001));
  }

  @Test
  void rootBoundIsUnknownWithItsReason() throws IOException {
    Cli.Node json =
        Cli.run("check", onBox(FP16), "--epsilon 0 --no-attack --max-subproblems 1 --json")
            .exits(3)
            .json();
    assertEquals("subproblem-limit", json.text("reason"));
    assertEquals(1, json.number("subproblems"));
    assertTrue(json.number("bound") > 0.0025 && json.number("bound") < 0.05);
    assertFalse(json.fields().containsKey("counterexample"));
  }

  @Test
  void normConfidenceAndArithmeticReachTheEngine() throws IOException {
    Cli.run("check", onBox(FP16), "--epsilon 0.005 --norm linf").exits(0);
    Cli.run("check", onBox(FP16), "--epsilon 0.005 --norm l1").exits(1).prints("L1 norm");
    Cli.run("check", models(INT8), file(INT8, "edge.vnnlib"), "--top-1 --confidence 0.9")
        .exits(0)
        .prints("at least 0.9");
    String root = "--epsilon 0 --no-attack --max-subproblems 1 --json --arithmetic";
    assertTrue(
        Cli.run("check", onBox(FP16), root, "float32").json().number("bound")
            > Cli.run("check", onBox(FP16), root, "real").json().number("bound"));
  }

  @Test
  void queryIsAnsweredAsWrittenOrLeftAsideWithANotice() {
    Path query = file(FP16, "query.vnnlib");
    Cli.run("check", models(FP16), query).exits(0).prints("no input satisfies the query");
    Cli.run("check", models(FP16), query, "--epsilon 0.001").exits(1).remarks("left aside");
    Cli.run("check", onBox(FP16)).isRefused("box.vnnlib states no property");
  }

  @Test
  void vacuousQueryIsWarnedOf() throws IOException {
    String query = Files.readString(file(FP16, "query.vnnlib")).replace("(or", "(and");
    Cli.run("check", models(FP16), Files.writeString(folder.resolve("q.vnnlib"), query))
        .exits(0)
        .remarks("warning: ", "vacuous");
  }

  @Test
  void verboseTellsTheMatchingOnStandardError() throws IOException {
    Cli cli = Cli.run("check", onBox(FP16), "--top-1 -v --json").exits(0).remarks("64 paired");
    assertEquals(64, cli.json().get("matching").number("paired"));
  }

  @Test
  void cancelledRunIsUnknown() {
    Cli.cancelled("check", onBox(FP16), "--epsilon 0.001 --no-attack")
        .exits(3)
        .prints("unknown: ", "cancelled");
  }

  @Test
  void badModelsAreNamed() throws IOException {
    byte[] model = Files.readAllBytes(file(FP16, "first.onnx"));
    List<Path> bad =
        List.of(
            Files.write(folder.resolve("cut.onnx"), Arrays.copyOf(model, model.length / 2)),
            Files.writeString(folder.resolve("text.onnx"), "not a model"),
            folder.resolve("absent.onnx"),
            folder);
    for (Path first : bad) {
      Cli.run("check", first, onBox(FP16).subList(1, 3), "--top-1").isRefused(first + ": ");
    }
    Cli.run("check", file(FP16, "first.onnx"), RANDOM, file(FP16, "box.vnnlib"), "--top-1")
        .isRefused("random.onnx: ", "Bernoulli");
    Cli.run("check", onBox(FP16), "--top-1 --output absent").isRefused("first.onnx: ", "absent");
    Cli.run("check", onBox(FP16), "--top-1 --second-output absent").isRefused("second.onnx: ");
  }

  @Test
  void badRegionsAreNamed() throws IOException {
    String declared = "(declare-const X_0 Real) (assert (>= X_0 0))";
    refused(declared + "(assert (<= X_0 1))", "has 1 inputs, but");
    refused(declared, "X_0");
    refused(declared + "(assert (<= X_0 -1))", "empty");
  }

  @Test
  void reportHasEverySection() throws IOException {
    Path report = folder.resolve("report.html");
    Cli.run("check", onBox("cnn_fp16w"), "--epsilon 0.005 --report", report).exits(1);
    String page = Files.readString(report);
    for (String part :
        List.of("<h1>Different", "per output", "layer by layer", "<svg", "data:image/png")) {
      assertTrue(page.contains(part), part);
    }
    assertFalse(page.contains("://"));
  }

  @Test
  void inspectShowsLayersMatchingAndEveryRefusal() {
    Cli.run("inspect", models(FP16)).exits(0).prints("float32 [1, 64]", "Dense", "64 paired");
    Cli.run("inspect", RANDOM, file(FP16, "first.onnx"))
        .exits(2)
        .remarks("RandomNormalLike", "Bernoulli")
        .prints("Dense");
  }

  private void refused(String text, String cause) throws IOException {
    Path spec = Files.writeString(folder.resolve("bad.vnnlib"), text);
    Cli.run("check", models(FP16), spec, "--top-1").isRefused("bad.vnnlib", cause);
  }
}
