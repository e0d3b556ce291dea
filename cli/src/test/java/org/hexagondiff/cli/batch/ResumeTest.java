package org.hexagondiff.cli.batch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Objects;
import org.hexagondiff.app.batch.results.RowFingerprint;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What ties a saved row to its question, and the files of each format. */
class ResumeTest {
  private static final String LIST =
      """
      id,first,second,spec,property,epsilon,expected
      loose,first.onnx,second.onnx,box.vnnlib,epsilon,0.05,equivalent
      tight,first.onnx,second.onnx,box.vnnlib,epsilon,0.001,different
      """;

  @TempDir Path folder;
  private Path list;
  private Path out;

  @BeforeEach
  void copyThePair() throws IOException {
    for (String name : List.of("first.onnx", "second.onnx", "box.vnnlib")) {
      Files.copy(Path.of("..", "testdata", "mlp_relu_fp16w", name), folder.resolve(name));
    }
    list = Files.writeString(folder.resolve("list.csv"), LIST);
    out = folder.resolve("out.csv");
  }

  @Test
  void savedRowsResumeAndMergeHoweverTheirNumbersAreSpelt() throws IOException {
    String saved = restore("results-2.csv");
    for (String epsilon : List.of("0.05", "5E-02", "0.0500")) {
      Files.writeString(list, LIST.replace("0.05", epsilon));
      batch(0, "--resume", "--timeout", 9, "--arithmetic", "real");
      Path merged = folder.resolve(epsilon + ".csv");
      assertEquals(0, Invocation.of("merge", out, "--instances", list, "--out", merged).code());
      assertEquals(Invocation.column(out, "bound"), Invocation.column(merged, "bound"));
    }
    batch(2, "--resume", "--arithmetic", "float32");
    Files.writeString(list, LIST.replace("0.05", "0.005"));
    assertTrue(batch(2, "--resume").contains("'loose' has changed in the list"));
    assertEquals(saved, Files.readString(out));
  }

  @Test
  void aRowWithoutAFingerprintMergesButIsNoProof() throws IOException {
    String saved = restore("results-1.csv");
    Path merged = folder.resolve("merged.csv");
    Invocation merge = Invocation.of("merge", out, "--instances", list, "--out", merged);
    assertEquals(0, merge.code());
    assertTrue(merge.err().contains("2 rows have no fingerprint"), merge.err());
    assertEquals(Invocation.column(out, "bound"), Invocation.column(merged, "bound"));
    List<String> checksums = Invocation.column(out, "question");
    assertTrue(batch(2, "--resume").contains("'loose' has no fingerprint"));
    assertEquals(saved, Files.readString(out));
    replaceSecond();
    batch(1, "--resume", "--rerun-changed");
    assertEquals(List.of("different", "different"), Invocation.column(out, "verdict"));
    assertEquals(checksums, Invocation.column(out, "question"));
    assertTrue(batch(1, "--resume").contains("keeping 2 finished rows"));
  }

  @Test
  void rowsOfAnEarlierReleaseAreKeptWithAWarningOrRunAgain() throws IOException {
    String doubt = "2 rows are from an earlier release";
    String saved = restore("results-2.csv");
    assertTrue(batch(0, "--resume").contains(doubt));
    assertEquals(saved, Files.readString(out));
    assertTrue(Invocation.of("merge", out, "--out", folder.resolve("m")).err().contains(doubt));
    assertTrue(batch(0, "--resume", "--rerun-changed").contains("running again 2 rows"));
    assertFalse(batch(0, "--resume").contains("earlier release"));
  }

  @Test
  void thisReleasesRowReplacesAnEarlierProof() throws IOException {
    Path earlier = Files.writeString(folder.resolve("earlier.csv"), restore("results-2.csv"));
    batch(0, "--resume", "--rerun-changed");
    String open = Files.readString(out).replace("loose,equivalent", "loose,unknown");
    Files.writeString(out, open.replace("equivalent,,", "equivalent,cancelled,"));
    Path merged = folder.resolve("merged.csv");
    assertFalse(Invocation.of("merge", earlier, out, "--out", merged).err().contains("release"));
    assertEquals(List.of("unknown", "different"), Invocation.column(merged, "verdict"));
  }

  @Test
  void aFingerprintInTheFirstFormatsLastColumnCounts() throws IOException {
    String saved = restore("results-2.csv");
    Files.writeString(out, saved.replaceAll("q\\w{8},false,,|,vacuous.*", ""));
    assertTrue(batch(0, "--resume").contains("keeping 2 finished rows"));
  }

  @Test
  void savedRowsDecideTheExitCode() throws IOException {
    restore("results-2.csv");
    Files.writeString(list, LIST.replace("different", "equivalent"));
    assertTrue(batch(1, "--resume").contains("tight: different, but expected equivalent"));
  }

  @Test
  void aProofInRealArithmeticDoesNotAnswerARowThatNamesNone() {
    batch(0, "--arithmetic", "real");
    assertTrue(batch(2, "--resume").contains("other options"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          tight,different      | tight,equivalent                      | above epsilon
          loose,equivalent     | loose,different                       | below epsilon
          loose,equivalent     | loose,unknown                         | below epsilon
          0.00315              | 0.00115                               | above its bound
          equivalent,,,real    | equivalent,,loose.json,real           | has a counterexample
          equivalent,,,real    | equivalent,a counterexample was found,,real | has a counterexample
          equivalent,,,real    | equivalent,the time limit was reached,,real | time limit
          """)
  void aRowThatContradictsItselfIsRefused(String cells, String edited, String cause)
      throws IOException {
    Files.writeString(out, restore("results-2.csv").replace(cells, edited));
    Invocation merge =
        Invocation.of("merge", out, "--instances", list, "--out", folder.resolve("m"));
    assertEquals(2, merge.code());
    for (String said : List.of(merge.err(), batch(2, "--resume"))) {
      assertTrue(said.contains("contradicts itself") && said.contains(cause), said);
    }
  }

  @Test
  void mergeRefusesAShardThatRanUnderOtherOptions() {
    Path other = folder.resolve("other.csv");
    batch(0, "--shard=2/2");
    Invocation.batch(list, other, 0, "--shard=1/2", "--rtol=0.5");
    Path merged = folder.resolve("merged.csv");
    Invocation listed = Invocation.of("merge", out, other, "--instances", list, "--out", merged);
    assertTrue(listed.err().contains("'loose' ran with other options"), listed.err());
    assertEquals(2, listed.code());
    assertEquals(2, Invocation.of("merge", out, other, "--out", merged).code());
    Invocation told =
        Invocation.of("merge", other, "--instances", list, "--out", merged, "--rtol=0.5");
    assertTrue(told.out().startsWith("1 row: 1 equivalent"), told.out() + told.err());
  }

  /** Version 0.1.0 wrote the results. An error has a fingerprint too, so any files will do. */
  @Test
  void everyColumnKeepsItsStoredFingerprint() throws IOException {
    for (String name : "a b c d e f g h".split(" ", -1)) {
      Files.writeString(folder.resolve(name), name);
    }
    Files.writeString(list, restore("every-column.csv"));
    Files.delete(out);
    // Errors of an earlier release run again, whatever their hashes.
    String revised = ",,," + RowFingerprint.REVISION;
    Files.writeString(out, restore("every-column-results.csv").replace(",,,f", revised));
    assertTrue(batch(2, "--resume", "--radii", folder.resolve("a")).contains("keeping 3 finished"));
  }

  @Test
  void newContentsAreRefusedOrRunAgain() throws IOException {
    String saved = restore("results-2.csv");
    replaceSecond();
    assertTrue(batch(2, "--resume").contains("other contents"));
    assertEquals(saved, Files.readString(out));
    Path merged = folder.resolve("merged.csv");
    assertEquals(2, Invocation.of("merge", out, "--instances", list, "--out", merged).code());
    batch(1, "--resume", "--rerun-changed");
    assertEquals(List.of("different", "different"), Invocation.column(out, "verdict"));
  }

  @Test
  void anEditedSpecOrAnotherOutputIsAChangeButANewNameIsNot() throws IOException {
    restore("results-2.csv");
    assertTrue(batch(2, "--resume", "--output", "other").contains("ran with other options"));
    Path spec = Files.move(folder.resolve("box.vnnlib"), folder.resolve("renamed.vnnlib"));
    Files.writeString(list, LIST.replace("box.vnnlib", "renamed.vnnlib"));
    batch(0, "--resume");
    Files.writeString(spec, Files.readString(spec) + "(assert (<= X_0 9))\n");
    assertTrue(batch(2, "--resume").contains("other contents"));
  }

  @Test
  void anErrorRunsAgainOnceItsFileIsMended() throws IOException {
    Path aside = Files.move(folder.resolve("second.onnx"), folder.resolve("aside.onnx"));
    batch(2);
    Files.move(aside, folder.resolve("second.onnx"));
    batch(0, "--resume");
    assertEquals(List.of("equivalent", "different"), Invocation.column(out, "verdict"));
  }

  @Test
  void mergeNamesAShardThatIsGivenTwice() throws IOException {
    restore("results-2.csv");
    Path copy = Files.copy(out, folder.resolve("copy.csv"));
    Invocation merge = Invocation.of("merge", out, copy, "--out", folder.resolve("merged.csv"));
    assertTrue(merge.err().contains("2 of its 2 rows are also in " + out), merge.err());
    assertTrue(merge.out().startsWith("2 rows"), merge.out());
  }

  private String restore(String name) throws IOException {
    try (InputStream in = Objects.requireNonNull(ResumeTest.class.getResourceAsStream(name))) {
      Files.copy(in, out);
    }
    return Files.readString(out);
  }

  private void replaceSecond() throws IOException {
    Path other = Path.of("..", "testdata", "mlp_distilled", "second.onnx");
    Files.copy(other, folder.resolve("second.onnx"), StandardCopyOption.REPLACE_EXISTING);
  }

  private String batch(int code, Object... options) {
    return Invocation.batch(list, out, code, options).err();
  }
}
