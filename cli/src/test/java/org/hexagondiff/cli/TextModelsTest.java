package org.hexagondiff.cli;

import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The pair takes six ids and a mask. On its sample, onnxruntime's logits differ by 0.21214. */
@Timeout(120)
class TextModelsTest {
  private static final String FOLDER = "faults/only_token_ids";
  private static final Path FIRST = Cli.file(FOLDER, "first.onnx");
  private static final Path SECOND = Cli.file(FOLDER, "second.onnx");
  private static final Path SAMPLE = Cli.file(FOLDER, "sample.npz");
  private static final List<Object> ASKED = List.of(FIRST, SECOND, "--threads 1 --around", SAMPLE);

  @TempDir Path folder;

  @Test
  void sampleOfIdsIsAPoint() {
    Cli.run("check", ASKED, "--epsilon 0.2122").exits(0);
    Cli.run("check", ASKED, "--epsilon 0.2121").exits(1).prints("input_ids 0 0 3 17 9 2");
    Cli.run("check", ASKED, "--epsilon 1 --radius 0.1").isRefused("with --vary");
    Cli.run("check", ASKED, "--epsilon 1 --vary Gather_2_out").isRefused("--around needs --radius");
  }

  @Test
  void counterexampleGivesTheMove() {
    Cli.run("check", ASKED, "--vary Gather_2_out --radius 0.01 --epsilon 0.25")
        .exits(1)
        .prints("the same move is added in both", "move of Gather_2_out");
  }

  @Test
  void rowsThatVaryOtherTensorsAreOtherQuestions() throws IOException {
    String files =
        FIRST.toAbsolutePath() + "," + SECOND.toAbsolutePath() + "," + SAMPLE.toAbsolutePath();
    Path list =
        Files.write(
            folder.resolve("list.csv"),
            List.of(
                "id,first,second,around,property,epsilon,radius,vary",
                "rows," + files + ",epsilon,0.25,0.01,Gather_2_out",
                "late," + files + ",epsilon,0.25,0.01,output/Add_out"));
    Path results = folder.resolve("results.csv");
    Cli.run("batch", list, "--threads 1 --out", results).exits(0);
    List<String> rows = Files.readAllLines(results);
    assertTrue(rows.get(1).startsWith("rows,different,"));
    assertTrue(rows.get(2).startsWith("late,equivalent,"));
    assertNotEquals(fingerprint(rows.get(1)), fingerprint(rows.get(2)));
  }

  private static String fingerprint(String row) {
    return row.substring(row.lastIndexOf(',') + 1);
  }
}
