package org.hexagondiff.cli.batch;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The columns that choose ports and refine a property, and those that say what a row covers. */
class QuestionColumnsTest {
  @TempDir Path folder;
  private Path list;
  private Path out;

  @BeforeEach
  void nameTheFiles() {
    list = folder.resolve("list.csv");
    out = folder.resolve("out.csv");
  }

  /** The output {@code sum} is a + b against a + 1.5 b, and {@code positive} is equal. */
  @Test
  void rowsChooseTheirPorts() throws IOException {
    copy("two_inputs");
    write("ab.csv", "0,0,2,6");
    write("a.csv", "0,0");
    write("b.csv", "4,8");
    try (ZipOutputStream zip =
        new ZipOutputStream(Files.newOutputStream(folder.resolve("x.npz")))) {
      addArray(zip, "b", 2, 10);
      addArray(zip, "a", 100, 100);
    }
    writeList(
        "property,radius,around,shape,fix,output,rtol",
        "bound,0,ab.csv,a=1x2,,,",
        "bound,0,x.npz,a=1x2,,,",
        "bound,0,a.csv,a=1x2,b=b.csv,,",
        "bound,0,ab.csv,a=1x2;b=1x2,,positive,",
        "bound,0,ab.csv,a=1x2,,,0.25");
    batch(0);
    assertBounds(3, 5, 4, 0, 1.5);
    assertEquals(List.of("", "", "", "sum", ""), Invocation.column(out, "left_out"));

    write("b.csv", "4,12");
    assertTrue(batch(2, "--resume").contains("b.csv"));
    batch(0, "--resume", "--rerun-changed");
    assertBounds(3, 5, 0, 1.5, 6);
  }

  @Test
  void optionsReplaceTheColumns() throws IOException {
    copy("two_inputs");
    write("a.csv", "0,0");
    write("b.csv", "4,8");
    writeList("property,radius,around", "bound,0,a.csv");
    String fix = "--fix=b=" + folder.resolve("b.csv");
    batch(0, "--shape=a=1x2", fix, "--output=sum", "--rtol=0.25");
    assertBounds(2);
    assertEquals(List.of("positive"), Invocation.column(out, "left_out"));
    batch(0, "--resume", "--shape=a=1x2", fix, "--output=sum", "--rtol=25e-2");
    batch(2, "--resume", "--shape=a=1x2", fix, "--output=sum");
  }

  /** The second model scales the last column by 1.25, which can change only a row's class. */
  @Test
  void theClassAxisIsPartOfTheQuestion() throws IOException {
    copy("faults/top1_rows_different");
    write("x.csv", "5,2,1,2");
    write("y.csv", "5,4.5,1,2");
    writeList(
        "property,radius,around,class_axis", "top1,0,x.csv,", "top1,0,y.csv,0", "top1,0,y.csv,-1");
    batch(0);
    assertEquals(
        List.of("equivalent", "equivalent", "different"), Invocation.column(out, "verdict"));
    batch(2, "--resume", "--class-axis=0");
  }

  /** The first model's outputs are probabilities, which as logits never reach 0.9. */
  @Test
  void aPremiseThatIsNeverMetIsTold() throws IOException {
    copy("faults/confidence_binary");
    Files.copy(
        Path.of("..", "testdata", "faults", "confidence_binary", "box.vnnlib"),
        folder.resolve("box.vnnlib"));
    writeList(
        "property,spec,confidence,scores",
        "top1,box.vnnlib,0.9,",
        "top1,box.vnnlib,0.9,Probabilities",
        "top1,box.vnnlib,0.9,logits",
        "top1,box.vnnlib,0.999,");
    assertTrue(batch(0).contains("warning: line-5: "));
    assertEquals(
        List.of("different", "different", "equivalent", "equivalent"),
        Invocation.column(out, "verdict"));
    assertEquals(List.of("false", "false", "true", "true"), Invocation.column(out, "vacuous"));

    assertTrue(batch(2, "--resume", "--scores=logits").contains("ran with other options"));
    batch(0, "--resume", "--rerun-changed", "--scores=logits");
    assertEquals(List.of("true", "true", "true", "true"), Invocation.column(out, "vacuous"));
  }

  private void assertBounds(double... expected) {
    List<String> bounds = Invocation.column(out, "bound");
    assertEquals(expected.length, bounds.size());
    for (int i = 0; i < expected.length; i++) {
      assertEquals(expected[i], Double.parseDouble(bounds.get(i)), 1e-6, bounds.toString());
    }
  }

  private static void addArray(ZipOutputStream zip, String name, int one, int other)
      throws IOException {
    String header = "{'descr': '|i1', 'fortran_order': False, 'shape': (1, 2), }\n";
    zip.putNextEntry(new ZipEntry(name + ".npy"));
    zip.write(new byte[] {(byte) 0x93, 'N', 'U', 'M', 'P', 'Y', 1, 0, (byte) header.length(), 0});
    zip.write(header.getBytes(US_ASCII));
    zip.write(new byte[] {(byte) one, (byte) other});
  }

  /** Release 0.1.0 wrote these results. A CPU without VNNI breaks the proof. */
  @Test
  void anEarlierProofIsOneForTheStandard() throws IOException {
    String pair = "faults/int8_runtime_saturates";
    copy(pair);
    Files.copy(Path.of("..", "testdata", pair, "x.npy"), folder.resolve("x.npy"));
    write(
        "list.csv",
        "id,first,second,around,shift,clip,property\n"
            + "q,first.onnx,second.onnx,x.npy,0.01,\"0,1\",top-1\n");
    write(
        "out.csv",
        "id,verdict,seconds,subproblems,bound,found,expected,message,counterexample,arithmetic,"
            + "kernels,question,vacuous,left_out,fingerprint\n"
            + "q,equivalent,0.2,1,0.008,0.006,,,,real,scalar,qfc41f772,false,,"
            + "f4289d3a1322d6750-4289d3a1322d6750-0aa2c99613a8de8b\n");
    assertTrue(batch(2, "--resume").contains("the runtime standard alone"));
    batch(0, "--resume", "--runtime=standard");
    assertEquals(List.of("equivalent"), Invocation.column(out, "verdict"));
    batch(0, "--resume", "--rerun-changed");
    assertEquals(List.of("different"), Invocation.column(out, "verdict"));
  }

  private void copy(String pair) throws IOException {
    for (String name : List.of("first.onnx", "second.onnx")) {
      Files.copy(Path.of("..", "testdata", pair, name), folder.resolve(name));
    }
  }

  private void writeList(String columns, String... rows) throws IOException {
    String start = "\n,first.onnx,second.onnx,";
    write("list.csv", "id,first,second," + columns + start + String.join(start, rows));
  }

  private void write(String name, String text) throws IOException {
    Files.writeString(folder.resolve(name), text);
  }

  private String batch(int code, Object... options) {
    return Invocation.batch(list, out, code, options).err();
  }
}
