package org.hexagondiff.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.hexagondiff.cli.Cli.onBox;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The endings that only a process of its own can show. */
@Timeout(120)
class ProcessTest {
  /** SIGTERM takes the same path as Ctrl-C, and a background build does not ignore it. */
  @Test
  @DisabledOnOs(OS.WINDOWS)
  void signalPrintsWhatIsKnown() throws Exception {
    Process process = start("-Xmx256m", "bound", onBox("mlp_qdq_tensor"), "--gap 0 -v --json");
    try (BufferedReader err = process.errorReader(UTF_8)) {
      assertTrue(err.lines().anyMatch(line -> line.startsWith("matching: ")));
      process.toHandle().destroy();
      String out = new String(process.getInputStream().readAllBytes(), UTF_8);
      Cli cli = new Cli(process.waitFor(), out, "");
      assertEquals("cancelled", cli.json().text("reason"));
      cli.exits(cli.json().text("bound").equals("null") ? 3 : 0);
    } finally {
      process.destroyForcibly();
    }
  }

  @Test
  void samplesThatFillTheHeapAreRefusedInOneLine(@TempDir Path folder) throws Exception {
    Path samples =
        Files.writeString(folder.resolve("s.csv"), ("0,".repeat(63) + "0\n").repeat(50_000));
    Cli cli =
        finish(
            start(
                "-Xmx16m",
                "check",
                Cli.models("mlp_relu_fp16w"),
                "--top-1 --radius 0 --around",
                samples));
    cli.exits(2).remarks("no longer fit in memory");
    assertEquals(
        1, cli.err().lines().filter(line -> !line.startsWith("Picked up")).count(), cli.err());
  }

  @Test
  void aPassThatTheHeapCannotHoldLeavesTheDifferenceFound() throws Exception {
    Path folder = Cli.TESTDATA.resolve("faults/point_out_of_memory");
    Cli cli =
        finish(
            start(
                "-Xmx256m",
                "check",
                folder.resolve("first.onnx"),
                folder.resolve("second.onnx"),
                "--epsilon 1 --radius 0.001 --json --around",
                folder.resolve("x.npy")));
    String all = cli.exits(3).out();
    assertTrue(
        all.contains("\"reason\":\"memory\"") && all.contains("\"more_time_helps\":false"), all);
    assertTrue(all.matches("(?s).*--radius 0[ \"].*") && !all.contains("\"found\":null"), all);
  }

  @Test
  void aShiftThatWouldOutlastTheTimeoutIsRefusedWithASmallerOne() throws Exception {
    Path folder = Cli.TESTDATA.resolve("faults/point_out_of_memory");
    Cli cli =
        finish(
            start(
                "-Xmx2g",
                "check",
                folder.resolve("first.onnx"),
                folder.resolve("second.onnx"),
                "--epsilon 1 --shift 1 --threads 1 --timeout 100 --around",
                folder.resolve("x.npy")));
    String text = cli.exits(3).out();
    assertTrue(text.contains("longer than the time limit") && text.contains("--shift 0.0"), text);
  }

  private static Cli finish(Process process) throws Exception {
    try {
      String out = new String(process.getInputStream().readAllBytes(), UTF_8);
      String err = new String(process.getErrorStream().readAllBytes(), UTF_8);
      return new Cli(process.waitFor(), out, err);
    } finally {
      process.destroyForcibly();
    }
  }

  private static Process start(String heap, Object... args) throws IOException {
    Path java = Path.of(System.getProperty("java.home"), "bin", "java");
    List<String> command = new ArrayList<>(List.of(java.toString(), heap, "-XX:+UseSerialGC"));
    command.add("-Dsun.misc.unsafe.memory.access=allow"); // As the launchers do.
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()));
    command.addAll(Cli.words(args).toList());
    return new ProcessBuilder(command).start();
  }
}
