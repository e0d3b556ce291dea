package org.hexagondiff.bench.track;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.openjdk.jmh.util.Optional.none;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.runner.BenchmarkListEntry;
import org.openjdk.jmh.util.Optional;

class CompareCommandTest {
  private static final Path BASELINE =
      Path.of("src/test/resources/org/hexagondiff/bench/track/version-1.json");
  private static final String STEADY = "Fixture.steady kernels=vector";
  private static final Machine MACHINE = new Machine("Fixture 17", "Fixture CPU", 2, "Linux amd64");

  @TempDir Path folder;
  private final StringWriter printed = new StringWriter();

  @Test
  void versionOneOpensAndSurvivesRewriting() throws IOException {
    Recording recording = Recording.read(BASELINE);
    assertEquals(MACHINE, recording.machine());
    assertEquals(
        new Score.Fork(50000, 64, Map.of("p0.99", 70000.0)),
        recording.scores().get(1).forks().get(0));
    recording.write(folder.resolve("copy.json"));
    assertEquals(recording, Recording.read(folder.resolve("copy.json")));
  }

  @Test
  void aRecordingIsNoSlowerThanItself() {
    assertOutcome(0, "0 of 2 slower", BASELINE);
  }

  @Test
  void aRealSlowdownFails() throws IOException {
    Path slower = recording(MACHINE, STEADY, 1188, 1200, 1212);
    assertOutcome(1, "1.20 1.16 to 1.25     SLOWER", slower);
    assertOutcome(0, "0 of 1 slower", slower, "--threshold=20");
  }

  @Test
  void smallSlowdownsPass() throws IOException {
    Path slightly = recording(MACHINE, STEADY, 1005, 1010, 1015);
    assertOutcome(0, "0 of 1 slower, 0 undecided", slightly, "--fail-undecided");
  }

  @Test
  void noiseIsUndecidedAndFailsOnRequest() throws IOException {
    Path noisy = recording(MACHINE, STEADY, 900, 1300, 1700);
    assertOutcome(0, "0 of 1 slower, 1 undecided", noisy);
    assertOutcome(3, "0 of 1 slower, 1 undecided", noisy, "--fail-undecided");
  }

  @Test
  void speedUpsMissingBenchmarksAndOtherMachinesAreNamed() throws IOException {
    Path faster =
        recording(
            new Machine("Fixture 25", "Fixture CPU", 2, "Linux amd64"), STEADY, 500, 501, 502);
    assertOutcome(0, "faster", faster);
    assertOutcome(0, "only before: Fixture.latency", faster);
    assertOutcome(0, "the machines differ", faster);
  }

  @Test
  void whatCannotBeJudgedNeverPasses() throws IOException {
    assertOutcome(2, "at least two forks", recording(MACHINE, STEADY, 1000));
    assertOutcome(2, "no benchmark in common", recording(MACHINE, "Other", 1000, 1000));
    assertOutcome(2, "no benchmark in common", BASELINE, "--only=absent");
    assertOutcome(2, "no such file", folder.resolve("absent.json"));
  }

  @Test
  void newKeysArePassedOverAndNewVersionsRefused() throws IOException {
    assertOutcome(0, "0 of 2 slower", edited("\"version\": 1,", "\"version\": 1, \"new\": 0,"));
    assertOutcome(2, "version 2 is newer", edited("\"version\": 1", "\"version\": 2"));
  }

  @Test
  void damagedFilesAreRefusedByName() throws IOException {
    String refusal = "edited.json: not a benchmark recording";
    assertOutcome(2, refusal, edited("\"version\": 1,", ""));
    assertOutcome(2, refusal, edited("\"scores\": [", "\"scores\": [["));
    assertOutcome(2, refusal, edited("\"nanoseconds\": 990.0,", ""));
    assertOutcome(2, refusal, edited("990.0", "-990.0"));
  }

  @Test
  void aFileOfTheFirstReleaseOpensWholeAndCompares() throws IOException {
    Path released = BASELINE.resolveSibling("release-0.1.0.json");
    Recording.read(released).write(folder.resolve("copy.json"));
    ObjectMapper json = new ObjectMapper();
    assertEquals(
        json.readTree(released.toFile()), json.readTree(folder.resolve("copy.json").toFile()));
    assertOutcome(0, "0 of 2 slower", released, folder.resolve("copy.json"));
  }

  @Test
  void aJarListsItsBenchmarksByTheirRecordedNames() throws IOException {
    Path jar = jar("META-INF/BenchmarkList", benchmarkList());
    assertEquals(
        List.of(
            "Some.run kernels=scalar size=1",
            "Some.run kernels=scalar size=2",
            "Some.run kernels=vector size=1",
            "Some.run kernels=vector size=2"),
        List.copyOf(new BenchmarkJar(jar, folder, folder, List.of()).names()));
    assertOutcome(2, "no benchmark in common", jar, jar, "--only=absent");
    assertOutcome(2, "cannot be compared with a recording", jar);
  }

  @Test
  void otherJarsAreRefusedByName() throws IOException {
    Path jar = jar("other", "");
    assertOutcome(2, "some.jar: holds no benchmarks", jar, jar);
    Files.writeString(jar, "text");
    assertOutcome(2, "some.jar: not a jar", jar, jar);
  }

  private static String benchmarkList() {
    Map<String, String[]> parameters =
        Map.of("size", new String[] {"1", "2"}, "kernels", new String[] {"vector", "scalar"});
    return new BenchmarkListEntry(
            "org.hexagondiff.bench.Some",
            "Generated",
            "run",
            Mode.AverageTime,
            none(),
            new int[] {1},
            none(),
            none(),
            none(),
            none(),
            none(),
            none(),
            none(),
            none(),
            none(),
            none(),
            none(),
            none(),
            none(),
            Optional.of(parameters),
            none(),
            none(),
            none())
        .toLine();
  }

  private Path jar(String entry, String text) throws IOException {
    Path jar = folder.resolve("some.jar");
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(jar))) {
      zip.putNextEntry(new ZipEntry(entry));
      zip.write(text.getBytes(UTF_8));
    }
    return jar;
  }

  private Path edited(String from, String to) throws IOException {
    return Files.writeString(
        folder.resolve("edited.json"), Files.readString(BASELINE).replace(from, to));
  }

  private Path recording(Machine machine, String name, double... times) throws IOException {
    List<Score.Fork> forks =
        Arrays.stream(times).mapToObj(time -> new Score.Fork(time, 0, Map.of())).toList();
    Path file = folder.resolve("after.json");
    new Recording(Recording.VERSION, "after", "now", machine, List.of(new Score(name, forks)))
        .write(file);
    return file;
  }

  private void assertOutcome(int exit, String text, Path after, String... options) {
    assertOutcome(exit, text, BASELINE, after, options);
  }

  private void assertOutcome(int exit, String text, Path before, Path after, String... options) {
    printed.getBuffer().setLength(0);
    PrintWriter out = new PrintWriter(printed);
    String[] args =
        Stream.concat(Stream.of("compare", before.toString(), after.toString()), Stream.of(options))
            .toArray(String[]::new);
    assertEquals(
        exit, BenchMain.commandLine().setOut(out).setErr(out).execute(args), printed::toString);
    assertTrue(printed.toString().contains(text), printed::toString);
  }
}
