package org.hexagondiff.cli.batch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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

  @ParameterizedTest
  @ValueSource(strings = {"results-1.csv", "results-2.csv"})
  void eachFormatResumesAndMergesHoweverItsNumbersAreSpelt(String name) throws IOException {
    String saved = restore(name);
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
  void aRowAddedToTheFirstFormatIsTiedToo() throws IOException {
    String saved = restore("results-1.csv");
    Files.writeString(list, LIST + "class,first.onnx,second.onnx,box.vnnlib,top1,,\n");
    assertTrue(batch(0, "--resume").contains("2 rows have no fingerprint"));
    assertTrue(Files.readString(out).startsWith(saved));
    replaceSecond();
    assertTrue(batch(2, "--resume").contains("'class' has changed"));
  }

  /** Version 0.1.0 wrote the results. An error has a fingerprint too, so any files will do. */
  @Test
  void everyColumnKeepsItsStoredFingerprint() throws IOException {
    for (String name : "a b c d e f g h".split(" ", -1)) {
      Files.writeString(folder.resolve(name), name);
    }
    Files.writeString(list, restore("every-column.csv"));
    Files.delete(out);
    restore("every-column-results.csv");
    List<String> stored = Invocation.column(out, "fingerprint");
    Files.delete(out);
    batch(2, "--radii", folder.resolve("a"));
    assertEquals(stored, Invocation.column(out, "fingerprint"));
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
