package org.hexagondiff.cli.batch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Rows with samples or ranges ask what the same flags ask of {@code bound} and {@code check}. */
class RegionRowsTest {
  private static final String PAIR = ",first.onnx,second.onnx,";

  @TempDir Path folder;
  private Path list;
  private Path out;

  @BeforeEach
  void writeTheFiles() throws IOException {
    for (String name : List.of("first.onnx", "second.onnx", "box.vnnlib")) {
      Files.copy(Path.of("..", "testdata", "mlp_relu_fp16w", name), folder.resolve(name));
    }
    write("samples.csv", "0.25,".repeat(64) + "\n" + "0.5,".repeat(64));
    write("one.csv", "0.001,0.0,".repeat(32));
    write("ranges.csv", "low,high\n" + "0.25,0.26\n".repeat(64));
    list = folder.resolve("list.csv");
    out = folder.resolve("out.csv");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ranges                   | ranges.csv                   | --ranges ranges.csv
          around,radius,clip       | samples.csv,0.01,0.25 1      | --around samples.csv --radius 0.01 --clip 0.25,1
          around,shift,scale       | samples.csv,1E-02,"0,1"      | --around samples.csv --shift 0.01 --scale 0.1
          around,along,radii       | samples.csv,one.csv,one.csv  | --around samples.csv --along one.csv --radii one.csv
          around,between,radius    | samples.csv,TRUE,            | --around samples.csv --between
          """)
  void aRowGivesTheCommandsBound(String columns, String cells, String flags) throws IOException {
    write("list.csv", "id,first,second,property," + columns + "\nx" + PAIR + "bound," + cells);
    batch(0, "--max-subproblems", 1);
    List<Object> command =
        new ArrayList<>(List.of("bound", "--json", "--threads=1", "--max-subproblems=1"));
    for (String word : ("first.onnx second.onnx " + flags).split(" ")) {
      command.add(Files.exists(folder.resolve(word)) ? folder.resolve(word) : word);
    }
    String json = Invocation.of(command.toArray()).out();
    String bound = Invocation.column(out, "bound").get(0);
    assertTrue(
        !bound.isEmpty() && json.contains("\"bound\":" + bound + ","), bound + " in " + json);
  }

  @Test
  void aCounterexampleNamesItsSampleAndParameters() throws IOException {
    write("list.csv", "id,first,second,property,epsilon,shift\nx" + PAIR + "epsilon,1e-6,0.1");
    Path samples = folder.resolve("samples.csv");
    batch(0, "--around", samples, "--counterexamples", folder);
    assertTrue(
        Invocation.column(out, "message").get(0).startsWith("0 of 2 samples proved, 2 diff"));
    String found = Files.readString(folder.resolve("x.json"));
    assertTrue(found.contains("\"sample\":0") && found.contains("\"shift\":"), found);

    batch(0, "--around", samples, "--resume", "--shift", "1e-1");
    Path merged = folder.resolve("m");
    assertEquals(
        0,
        Invocation.of("merge", out, "--instances", list, "--out", merged, "--around", samples)
            .code());
    batch(2, "--around", samples, "--resume", "--shift", "0.2");
    write("samples.csv", "0.75,".repeat(64));
    batch(2, "--around", samples, "--resume");
  }

  @Test
  void aRowNeedsExactlyOneRegion() throws IOException {
    write(
        "list.csv",
        "id,first,second,property,spec,around,radius\n"
            + ("none" + PAIR + "top1,,,\n")
            + ("both" + PAIR + "top1,box.vnnlib,samples.csv,0\n")
            + ("still" + PAIR + "top1,,samples.csv,\n")
            + ("remark" + PAIR + "top1,box.vnnlib,,small\n"));
    assertTrue(batch(2).contains("radius is left aside"));
    assertEquals(
        List.of("error", "error", "error", "equivalent"), Invocation.column(out, "verdict"));
  }

  private void write(String name, String text) throws IOException {
    Files.writeString(folder.resolve(name), text);
  }

  private String batch(int code, Object... options) {
    return Invocation.batch(list, out, code, options).err();
  }
}
