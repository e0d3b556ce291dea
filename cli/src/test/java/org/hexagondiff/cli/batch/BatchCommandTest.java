package org.hexagondiff.cli.batch;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.hexagondiff.cli.batch.Invocation.column;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import javax.xml.parsers.DocumentBuilderFactory;
import org.hexagondiff.cli.Main;
import org.hexagondiff.cli.shell.Terminal;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Document;
import org.w3c.dom.Element;

/** Whole batches on real models. */
@Timeout(120)
class BatchCommandTest {
  private static final String HEADER = "id,first,second,spec,property,epsilon,expected";
  private static final String BOX = ",first.onnx,second.onnx,box.vnnlib,";
  private static final String[] ROWS = {
    "loose" + BOX + "epsilon,0.05,equivalent",
    "tight" + BOX + "epsilon,0.001,different",
    "class" + BOX + "top1,,",
    "query,first.onnx,second.onnx,query.vnnlib,spec,,"
  };
  private static final List<String> VERDICTS =
      List.of("equivalent", "different", "equivalent", "equivalent");

  @TempDir Path folder;
  private Path list;
  private Path out;

  @BeforeEach
  void copyThePair() throws IOException {
    for (String name : List.of("first.onnx", "second.onnx", "box.vnnlib", "query.vnnlib")) {
      Files.copy(Path.of("..", "testdata", "mlp_relu_fp16w", name), folder.resolve(name));
    }
    list = folder.resolve("list.csv");
    out = folder.resolve("out").resolve("results.csv");
  }

  @Test
  void answersEachKindOfRowAndSavesTheCounterexample() throws IOException {
    write(ROWS);
    Path found = folder.resolve("found");
    batch(0, "--counterexamples", found);
    assertTrue(Files.readString(out).startsWith("id,verdict,seconds,subproblems,bound,found,"));
    assertEquals(VERDICTS, column(out, "verdict"));
    assertEquals(List.of("", "tight.json", "", ""), column(out, "counterexample"));
    assertTrue(Files.readString(found.resolve("tight.json")).contains("\"input\":["));
    assertTrue(number("bound", 0) <= 0.05);
    assertTrue(number("found", 1) > 0.001 && number("found", 1) <= number("bound", 1));
  }

  @Test
  void boundRowGivesAnInterval() throws IOException {
    write("far" + BOX + "bound,,");
    batch(0, "--max-subproblems", 3);
    assertTrue(0.002 < number("found", 0) && number("found", 0) <= number("bound", 0));
    assertTrue(number("bound", 0) < 0.05);
  }

  @Test
  void badRowsSpoilOnlyThemselves() throws IOException {
    write(
        "absent,absent.onnx,second.onnx,box.vnnlib,top1,,",
        "negative" + BOX + "epsilon,-1,",
        "alone,first.onnx,,box.vnnlib,top1,,",
        "swapped,box.vnnlib,second.onnx,first.onnx,top1,,",
        "no-query" + BOX + "spec,,",
        ROWS[0]);
    batch(2);
    assertEquals(
        List.of("error", "error", "error", "error", "error", "equivalent"), column(out, "verdict"));
    List<String> causes = List.of("absent.onnx", "epsilon", "second", "first.onnx", "box.vnnlib");
    for (int i = 0; i < causes.size(); i++) {
      String message = column(out, "message").get(i);
      assertTrue(message.contains(causes.get(i)), message);
    }
  }

  @Test
  void verdictAgainstExpectedFailsAndItsIdStaysText() throws Exception {
    String id = "=1+<b>&";
    write(id + BOX + "epsilon,0.001,equivalent");
    Path junit = folder.resolve("junit.xml");
    assertTrue(batch(1, "--junit", junit).err().contains("different, but expected equivalent"));
    assertTrue(Files.readAllLines(out).get(1).contains("'" + id));
    Document xml = DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(junit.toFile());
    assertEquals(id, ((Element) xml.getElementsByTagName("testcase").item(0)).getAttribute("name"));
    assertEquals(1, xml.getElementsByTagName("failure").getLength());
  }

  @Test
  void unknownFailsOnlyOnRequest() throws IOException {
    write(ROWS[1]);
    batch(0, "--no-attack", "--max-subproblems", 1);
    assertEquals(List.of("unknown"), column(out, "verdict"));
    batch(3, "--resume", "--fail-on-unknown");
    String message = column(out, "message").get(0);
    assertTrue(message.contains("; more time is "), message);
    String command = message.substring(message.indexOf(": hexagondiff ") + 14);
    Invocation next = Invocation.of((Object[]) (command + " --threads=1").split(" "));
    assertTrue(next.out().contains("largest difference found"), command + next.err());
  }

  /** A kill leaves some prefix of the file. */
  @Test
  void resumesFromAnyPrefixAndKeepsItsWholeRows() throws IOException {
    write(ROWS);
    batch(0);
    byte[] whole = Files.readAllBytes(out);
    List<String> bounds = column(out, "bound");
    assertTrue(batch(2).err().contains("--resume"));
    assertEquals(new String(whole, UTF_8), Files.readString(out));
    for (int length : new Random(1).ints(6, 0, whole.length).toArray()) {
      String cut = Files.readString(Files.write(out, Arrays.copyOf(whole, length)));
      batch(0, "--resume");
      assertTrue(Files.readString(out).startsWith(cut.substring(0, cut.lastIndexOf('\n') + 1)));
      assertEquals(List.of("loose", "tight", "class", "query"), column(out, "id"));
      assertEquals(VERDICTS, column(out, "verdict"));
      assertEquals(bounds, column(out, "bound"));
    }
  }

  @Test
  void rowsSideBySideKeepTheirOrderAndResume() throws IOException {
    write(ROWS);
    assertEquals(0, Invocation.of("batch", list, "--out", out, "--threads=3").code());
    assertEquals(VERDICTS, column(out, "verdict"));
    List<String> kept = Files.readAllLines(out).subList(0, 2);
    Files.write(out, kept);
    assertEquals(0, Invocation.of("batch", list, "--out", out, "--threads=3", "--resume").code());
    assertEquals(kept, Files.readAllLines(out).subList(0, 2));
    assertEquals(List.of("loose", "tight", "class", "query"), column(out, "id"));
    assertEquals(VERDICTS, column(out, "verdict"));
  }

  @Test
  void interruptedRunSavesNoHalfAnswer() throws IOException {
    write(ROWS);
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    Terminal terminal = new Terminal(OutputStream.nullOutputStream(), err);
    terminal.cancellation().cancel();
    assertEquals(3, Main.run(terminal, "batch", list.toString(), "--out", out.toString()));
    assertTrue(err.toString(UTF_8).contains("0 of 4 rows are saved"));
    assertFalse(Files.readString(out).contains("loose"));
  }

  @Test
  void shardsMergeIntoTheListsOrder() throws IOException {
    write(ROWS);
    Path odd = folder.resolve("odd.csv");
    Path even = folder.resolve("even.csv");
    assertEquals(0, Invocation.of("batch", list, "--shard", "1/2", "--out", odd).code());
    assertEquals(0, Invocation.of("batch", list, "--shard", "2/2", "--out", even).code());
    assertEquals(List.of("tight", "query"), column(even, "id"));
    assertEquals(0, Invocation.of("merge", even, odd, "--instances", list, "--out", out).code());
    assertEquals(VERDICTS, column(out, "verdict"));
  }

  private void write(String... rows) throws IOException {
    Files.writeString(list, HEADER + "\n" + String.join("\n", rows) + "\n");
  }

  private Invocation batch(int code, Object... options) {
    return Invocation.batch(list, out, code, options);
  }

  private double number(String name, int row) {
    return Double.parseDouble(column(out, name).get(row));
  }
}
