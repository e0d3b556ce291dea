package org.hexagondiff.cli.batch;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.hexagondiff.app.batch.FileDigestsTest;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** No output of any command replaces an input or another output. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "links need a privilege there")
class OutputGuardTest {
  @TempDir Path folder;
  private Path first;
  private Path second;
  private Path box;
  private Path list;
  private Path out;

  @BeforeEach
  void writeTheFiles() throws IOException {
    first = copy("first.onnx");
    second = copy("second.onnx");
    box = copy("box.vnnlib");
    FileDigestsTest.writeModel(folder);
    for (String name : List.of("weights.bin", "mask.csv", "b.json")) {
      Files.writeString(folder.resolve(name), "1");
    }
    list =
        Files.writeString(
            folder.resolve("list.csv"),
            """
            id,first,second,spec,property,fix,radii
            a,first.onnx,second.onnx,box.vnnlib,top1,,
            b,model.onnx,model.onnx,box.vnnlib,top1,mask=mask.csv,b.json
            """);
    out = folder.resolve("out.csv");
  }

  @Test
  void everyFileOfAListIsKeptFromBatchAndMerge() throws IOException {
    Path shard =
        Files.writeString(folder.resolve("1.csv"), "id,verdict,seconds,subproblems,bound,found\n");
    for (String name :
        List.of("second.onnx", "box.vnnlib", "weights.bin", "mask.csv", "list.csv")) {
      Path input = folder.resolve(name);
      assertKept(input, "batch", list, "--out", out, "--junit", input);
      assertKept(input, "batch", list, "--out", input, "--resume");
      assertKept(input, "merge", shard, "--instances", list, "--out", out, "--junit", input);
    }
    assertKept(shard, "merge", shard, "--out", out, "--junit", shard);
    assertKept(shard, "batch", list, "--around", shard, "--out", out, "--junit", shard);
    assertKept(folder.resolve("b.json"), "batch", list, "--out", out, "--counterexamples", folder);
  }

  @Test
  void linksAndOtherSpellingsAreTheSameFile() throws IOException {
    List<Path> spellings =
        List.of(
            Files.createLink(folder.resolve("hard"), second),
            Files.createSymbolicLink(folder.resolve("soft"), second.getFileName()),
            Files.createSymbolicLink(folder.resolve("here"), folder).resolve("second.onnx"),
            folder.resolve("unmade/../second.onnx"));
    for (Path spelling : spellings) {
      assertKept(second, "batch", list, "--out", out, "--junit", spelling);
      assertKept(second, "check", first, second, box, "--top-1", "--report", spelling);
    }
    Path weights = folder.resolve("weights.bin");
    assertKept(weights, "bound", first, folder.resolve("model.onnx"), box, "--report", weights);
  }

  @Test
  void twoOutputsShareNoFileEvenBeforeItExists() throws IOException {
    Path dangling = Files.createSymbolicLink(folder.resolve("dangling"), out);
    assertKept(list, "batch", list, "--out", out, "--junit", dangling);
    Path found = folder.resolve("found");
    assertKept(list, "batch", list, "--out", found.resolve("a.json"), "--counterexamples", found);
  }

  @Test
  void partsAndAssignmentsReplaceNoInput() throws IOException {
    Path region = Files.copy(box, folder.resolve("part-1.txt"));
    Object[] split = {
      "split",
      first,
      second,
      region,
      "--epsilon=0.0029",
      "--parts=1",
      "--no-attack",
      "--no-optimise",
      "--out",
      folder
    };
    assertKept(region, split);
    Path model = Files.copy(first, folder.resolve("X.pb"));
    assertKept(model, "verify", box, "--network", model, "--serialise-assignments", folder);
  }

  private void assertKept(Path input, Object... words) throws IOException {
    byte[] before = Files.readAllBytes(input);
    Invocation run = Invocation.of(words);
    assertEquals(2, run.code(), run.out() + run.err());
    assertTrue(run.err().contains("would overwrite"), run.err());
    assertArrayEquals(before, Files.readAllBytes(input));
    assertFalse(Files.exists(out));
  }

  private Path copy(String name) throws IOException {
    return Files.copy(Path.of("..", "testdata", "mlp_relu_fp16w", name), folder.resolve(name));
  }
}
