package org.hexagondiff.cli.batch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** One question cut into parts, run as a batch and joined. */
@Timeout(120)
class SplitAndJoinTest {
  private static final List<Object> QUICK = List.of("--threads=1", "--no-optimise", "--no-attack");

  @TempDir Path folder;
  private Path parts;
  private Path list;
  private Path out;

  @BeforeEach
  void writeTheQuestion() throws IOException {
    for (String name : List.of("first.onnx", "second.onnx")) {
      Files.copy(Path.of("..", "testdata", "mlp_distilled", name), folder.resolve(name));
    }
    writeRanges("-4,4");
    parts = folder.resolve("parts");
    list = parts.resolve("instances.csv");
    out = folder.resolve("out.csv");
  }

  @Test
  void onlyEveryPartOnceAndUnchangedIsAProof() throws IOException {
    run(0, split(80));
    run(2, split(80));
    run(0, "batch", list, "--out", out, QUICK);
    assertTrue(
        join(0, out).startsWith("equivalent: proved that no output differs by more than 80"));

    assertTrue(Invocation.column(out, "message").get(0).contains("only a part of the region"));
    List<String> rows = Files.readAllLines(out);
    Path fewer = Files.write(folder.resolve("fewer.csv"), rows.subList(0, 3));
    assertTrue(join(3, fewer).contains("part-3: no result"));
    assertTrue(join(2, out, fewer).contains("repeated"));
    String renamed = rows.get(1).replace("part-1", "part-3");
    assertTrue(
        join(2, fewer, Files.write(folder.resolve("copy.csv"), List.of(rows.get(0), renamed)))
            .contains("other contents"));

    refusedAfter(list, text -> text.replaceAll("part-3,.*\n", ""), "do not cover", fewer);
    refusedAfter(list, text -> text.replace("part-3.txt", "part-2.txt"), "this is part-2", out);
    refusedAfter(list, text -> text.replace(",80,", ",1,"), "changed since the split", out);
    refusedAfter(
        parts.resolve("part-2.txt"), text -> text.replaceFirst("\n0 .*", ""), "edited", out);
    refusedAfter(
        folder.resolve("ranges.csv"), text -> text.replace("-4", "-9"), "changed since", out);
    Files.copy(
        folder.resolve("first.onnx"),
        folder.resolve("second.onnx"),
        StandardCopyOption.REPLACE_EXISTING);
    assertTrue(join(2, out).contains("changed since the split"));
    assertTrue(run(2, "batch", list, "--out", folder.resolve("new.csv")).contains("changed since"));
  }

  @Test
  void partsOfAnEarlierReleaseJoinWithANote() throws IOException {
    run(0, split(80));
    run(0, "batch", list, "--out", out, QUICK);
    Files.writeString(out, Files.readString(out).replaceAll(",\\w(\\w{16}-)", ",f$1"));
    assertTrue(join(0, out).contains("note: 3 rows are from an earlier release"));
  }

  @Test
  void aPartThatIsTooHardIsSplitAgain() throws IOException {
    run(0, split(80));
    run(0, "batch", list, "--out", out, "--shard=1/3", "--max-subproblems=1", QUICK);
    assertTrue(join(3, out).contains("part-1: unknown"));
    refusedAfter(out, text -> text.replace(",unknown,", ",equivalent,"), "contradicts itself", out);
    String json = run(0, "split", parts, "--part=part-1", "--parts=2", "--json", QUICK);
    assertTrue(json.contains("\"partial\":true"), json);
    run(2, "split", parts, "--part=part-1", "--parts=2", QUICK);
    run(0, "batch", list, "--out", out, "--resume", QUICK);
    assertEquals(
        List.of("part-1", "part-2", "part-3", "part-1.1"),
        Invocation.column(out, "id").subList(0, 4));
    join(0, out);
    List<String> rows = Files.readAllLines(out);
    join(3, Files.write(out, rows.subList(0, rows.size() - 1)));
  }

  @Test
  void aCounterexampleInAnyPartDecides() {
    run(0, split(30));
    run(0, "batch", list, "--out", out, "--shard=1/3", "--threads=1", "--counterexamples", folder);
    assertTrue(
        join(1, out).startsWith("different: part-1 has a counterexample, saved as part-1.json"));
  }

  @Test
  void onlyAProofIsAskedWhetherItsPremiseIsMet() throws IOException {
    writeRanges("-0.42,0.42");
    run(0, split(List.of("--top-1", "--confidence=0.999", "--max-subproblems=3")));
    run(0, "batch", list, "--out", out, "--shard=1/3", QUICK);
    assertFalse(join(3, out).contains("premise"));
    run(0, "batch", list, "--out", out, "--resume", QUICK);
    assertTrue(join(0, out).contains("note: The premise "));
  }

  @Test
  void aQuestionThatIsDecidedLeavesNoParts() {
    assertTrue(run(0, split(1000)).contains("no parts are written"));
    List<Object> attacking = new ArrayList<>(split(1));
    attacking.remove(QUICK);
    assertTrue(run(1, attacking, "--threads=1").contains("counterexample"));
    assertFalse(Files.exists(parts));
  }

  private void writeRanges(String free) throws IOException {
    String still = "0.5,0.5\n";
    Files.writeString(
        folder.resolve("ranges.csv"),
        still.repeat(18) + (free + "\n").repeat(8) + still.repeat(38));
  }

  private List<Object> split(int epsilon) {
    return split(List.of("--epsilon", epsilon));
  }

  private List<Object> split(List<Object> property) {
    return List.of(
        "split",
        folder.resolve("first.onnx"),
        folder.resolve("second.onnx"),
        "--ranges",
        folder.resolve("ranges.csv"),
        property,
        "--parts=3",
        "--out",
        parts,
        QUICK);
  }

  private void refusedAfter(Path file, Function<String, String> edit, String cause, Path results)
      throws IOException {
    String text = Files.readString(file);
    Files.writeString(file, edit.apply(text));
    String message = join(2, results);
    assertTrue(message.contains(cause), message);
    Files.writeString(file, text);
  }

  private String join(int code, Path... results) {
    return run(code, "join", parts, List.of(results));
  }

  private static String run(int code, Object... words) {
    Invocation run = Invocation.of(flat(List.of(words)).toArray());
    assertEquals(code, run.code(), run.out() + run.err());
    return run.out() + run.err();
  }

  private static Stream<?> flat(Object words) {
    return words instanceof List<?> list
        ? list.stream().flatMap(SplitAndJoinTest::flat)
        : Stream.of(words);
  }
}
