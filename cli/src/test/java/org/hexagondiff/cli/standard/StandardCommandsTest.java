package org.hexagondiff.cli.standard;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.hexagondiff.Network;
import org.hexagondiff.cli.Main;
import org.hexagondiff.cli.shell.ExitCode;
import org.hexagondiff.cli.shell.Terminal;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StandardCommandsTest {
  private static final Path PAIR = Path.of("../testdata/mlp_relu_fp16w").toAbsolutePath();
  private static final Path FIRST = PAIR.resolve("first.onnx");
  private static final Path SECOND = PAIR.resolve("second.onnx");
  private static final String F = "--network=f=" + FIRST;
  private static final String G = "--network=g=" + SECOND;
  private static final String QUERY = PAIR.resolve("query.vnnlib").toString();

  @TempDir Path folder;

  private record Run(int code, String out, String err) {}

  @Test
  void provesAQueryInEitherArithmetic() throws IOException {
    assertEquals(new Run(0, "unsat\n", ""), run("verify", QUERY, G, F));
    assertEquals("unsat\n", run("verify", edited(" real ", " float32 "), F, G).out());
  }

  @Test
  void printsAnAssignmentThatSatisfiesTheQuery() throws IOException {
    Run run = run("verify", edited(" 0.05))", " 0.001))"), F, G);
    List<String> lines = run.out().lines().toList();
    assertEquals(0, run.code());
    assertEquals(153, lines.size());
    assertEquals(
        List.of("sat", "X_f real [1,64]", "Y_f real [1,10]", "X_g real [1,64]", "Y_g real [1,10]"),
        List.of(lines.get(0), lines.get(1), lines.get(66), lines.get(77), lines.get(142)));
    assertEquals(lines.subList(2, 66), lines.subList(78, 142));
    double[] input = numbers(lines.subList(2, 66));
    double[] first = Network.load(FIRST).evaluate(input);
    double[] second = Network.load(SECOND).evaluate(input);
    assertArrayEquals(first, numbers(lines.subList(67, 77)), 1e-9);
    assertArrayEquals(second, numbers(lines.subList(143, 153)), 1e-9);
    double largest = 0;
    for (int j = 0; j < first.length; j++) {
      largest = Math.max(largest, Math.abs(first[j] - second[j]));
    }
    assertTrue(largest > 0.001);
  }

  @Test
  void serialisesInPlaceOfText() throws IOException {
    String query = edited(" 0.05))", " 0.001))");
    assertEquals("sat\n", run("verify", query, F, G, "--serialise-assignments=" + folder).out());
    assertTrue(Files.size(folder.resolve("Y_g.pb")) > 10 * Double.BYTES);
  }

  @Test
  void anEqualNetworkTakesNoModelOfItsOwn() throws IOException {
    String query = edited("isomorphic-to", "equal-to");
    assertEquals("unsat\n", run("verify", query, F).out());
    assertEquals("unsat\n", run("verify", query, F, "--network=g=" + FIRST).out());
    assertRefused("different model", "verify", query, F, G);
  }

  @Test
  void answersOneNetworkInVersion1() throws IOException {
    String box = Files.readString(PAIR.resolve("box.vnnlib"));
    String never = save("never.vnnlib", box + "(assert (>= Y_0 1000))");
    assertEquals("unsat\n", run("verify", never, F).out());
    String always = save("always.vnnlib", box + "(assert (<= Y_0 1000))");
    List<String> lines = run("vnncomp", always, "--onnx=" + FIRST).out().lines().toList();
    assertEquals(75, lines.size());
    assertEquals("sat", lines.get(0));
    assertTrue(lines.get(1).matches("\\(\\(X_0 [0-9.]+\\)"), lines.get(1));
    assertTrue(lines.get(74).matches(" \\(Y_9 -?[0-9.]+\\)\\)"), lines.get(74));
  }

  @Test
  void warnsOfAVacuousQuery() throws IOException {
    Run run = run("verify", edited("(assert (or", "(assert (and"), F, G);
    assertEquals("unsat\n", run.out());
    assertTrue(run.err().contains("vacuous"), run.err());
  }

  @Test
  void eachProtocolHasItsWordForRunningOutOfTime() throws IOException {
    String query = edited(" 0.05))", " 0.001))");
    String models = "--onnx=[('f', '" + FIRST + "'), ('g', '" + SECOND + "')]";
    assertEquals("timed-out\n", run("verify", query, F, G, "--timeout=0", "--no-attack").out());
    assertEquals("timeout\n", run("vnncomp", query, models, "--timeout=0", "--no-attack").out());
  }

  @Test
  void refusesModelsThatDoNotMatchTheDeclarations() {
    assertRefused("no model is given for the network g", "verify", QUERY, F);
    assertRefused("no network 'h'", "verify", QUERY, F, G, "--network=h=" + FIRST);
    assertRefused("more than one model", "verify", QUERY, F, F);
    assertRefused("NAME=FILE", "verify", QUERY, "--network=f=");
    assertRefused("a list of models", "vnncomp", QUERY, "--onnx=[('f', 'a'), 'b']");
  }

  @Test
  void runsAnInstanceListPastABadRow() throws IOException {
    Files.copy(FIRST, folder.resolve("a.onnx"));
    Files.copy(SECOND, folder.resolve("b, c.onnx"));
    String rest = ", ('g', 'b, c.onnx')]\"," + QUERY + ",100\r\n\r\n";
    String list =
        save("instances.csv", "\ufeff\"[('f', 'lost.onnx')" + rest + "\"[('f', 'a.onnx')" + rest);
    String out = "--out=" + folder;
    assertEquals(ExitCode.BAD_INPUT, run("vnncomp", list, out).code());
    assertEquals("error\n", Files.readString(folder.resolve("1.txt")));
    assertEquals("unsat\n", Files.readString(folder.resolve("2.txt")));
    assertRefused("already exists", "vnncomp", list, out);
    assertRefused("commas", "vnncomp", save("semicolons.csv", "a.onnx;q.vnnlib;10"), out);
  }

  @Test
  void reportsOneCapability() {
    assertEquals("1.0\n2.0\n", run("supports", "--vnnlib-versions").out());
    assertTrue(run("supports", "--onnx-operators").out().lines().anyMatch("Gemm"::equals));
    assertRefused("exactly one", "supports");
  }

  private String edited(String from, String to) throws IOException {
    return save("edited.vnnlib", Files.readString(Path.of(QUERY)).replace(from, to));
  }

  private String save(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text).toString();
  }

  private static double[] numbers(List<String> lines) {
    return lines.stream().mapToDouble(Double::parseDouble).toArray();
  }

  private static void assertRefused(String cause, String... args) {
    Run run = run(args);
    assertEquals(ExitCode.BAD_INPUT, run.code(), run.err());
    assertEquals("", run.out());
    assertTrue(run.err().contains(cause), run.err());
  }

  private static Run run(String... args) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int code = Main.run(new Terminal(out, err), args);
    return new Run(code, out.toString(UTF_8), err.toString(UTF_8));
  }
}
