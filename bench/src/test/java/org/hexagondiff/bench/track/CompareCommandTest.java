package org.hexagondiff.bench.track;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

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
  void noiseAndSmallSlowdownsPass() throws IOException {
    assertOutcome(0, "0 of 1 slower", recording(MACHINE, STEADY, 900, 1300, 1700));
    assertOutcome(0, "0 of 1 slower", recording(MACHINE, STEADY, 1039, 1040, 1041));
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
  void forksOfLaterRunsAreAdded() throws IOException {
    Recording both = Recording.read(BASELINE).plus(Recording.read(recording(MACHINE, STEADY, 7)));
    assertEquals(List.of(4, 2), both.scores().stream().map(score -> score.forks().size()).toList());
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
    printed.getBuffer().setLength(0);
    PrintWriter out = new PrintWriter(printed);
    String[] args =
        Stream.concat(
                Stream.of("compare", BASELINE.toString(), after.toString()), Stream.of(options))
            .toArray(String[]::new);
    assertEquals(
        exit, BenchMain.commandLine().setOut(out).setErr(out).execute(args), printed::toString);
    assertTrue(printed.toString().contains(text), printed::toString);
  }
}
