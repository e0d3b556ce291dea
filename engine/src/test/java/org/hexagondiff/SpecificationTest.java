package org.hexagondiff;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.zip.GZIPOutputStream;
import org.hexagondiff.Specification.Declaration;
import org.hexagondiff.Specification.Tensor;
import org.hexagondiff.onnx.Sketch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpecificationTest {
  private static final String BOX =
      """
      ; r\u00e9gion
      (declare-const X_0 Real)
      (assert (>= X_0 -0.5)) ; lower
      (assert (<= X_0 0.25))
      """;

  @TempDir Path folder;

  @Test
  void readsFilesAsUsersSaveThem() throws IOException {
    for (Path file :
        List.of(
            save("clean", BOX.getBytes(UTF_8)),
            save("windows", ("\ufeff" + BOX.replace("\n", "\r\n\r\n")).getBytes(UTF_8)),
            save("latin", BOX.replace(' ', '\t').strip().getBytes(ISO_8859_1)),
            save("packed.gz", gzip(BOX.getBytes(UTF_8), 1)))) {
      Region region = Specification.read(file).region();
      assertArrayEquals(new double[] {-0.5}, region.lower(0));
      assertArrayEquals(new double[] {0.25}, region.upper(0));
    }
  }

  @Test
  void namesTheFileAndTheCause() throws IOException {
    byte[] packed = gzip(BOX.getBytes(UTF_8), 1);
    assertRefused(folder.resolve("missing"), "no such file");
    assertRefused(folder, "a folder");
    assertRefused(save("wide", BOX.getBytes(UTF_16)), "UTF-16");
    assertRefused(save("model", new byte[] {8, 7, 18}), "ONNX");
    assertRefused(save("packed", packed), "gzip");
    assertRefused(save("cut.gz", Arrays.copyOf(packed, packed.length - 4)), "truncated");
    assertRefused(save("huge.gz", gzip(" ".repeat(1 << 20).getBytes(UTF_8), 129)), "128 MiB");
    assertRefused(save("empty", (BOX + "(assert (> X_0 1))").getBytes(UTF_8)), "box empty");
  }

  @Test
  void reportsDeclarationsAndArithmetic() throws IOException {
    String text =
        """
        (vnnlib-version <2.0>)
        (declare-network f (declare-input A float32 [1,1]) (declare-output F float32 []))
        (declare-network g (equal-to f) (declare-input B float32 [1,1]) (declare-output G float32 []))
        (assert (and (>= A[0,0] 0) (<= B[0,0] 1) (== A[0,0] B[0,0]) (> F G)))
        """;
    Specification specification = Specification.read(save("pair", text.getBytes(UTF_8)));
    assertEquals(Arithmetic.FLOAT32, specification.arithmetic());
    assertEquals(
        new Declaration(
            "g",
            Optional.of("f"),
            List.of(new Tensor("B", "float32", List.of(1, 1))),
            List.of(new Tensor("G", "float32", List.of()))),
        specification.declarations().get(1));
  }

  private Result asWritten(String relation, String type, Sketch first, Sketch second)
      throws IOException {
    String text =
        """
        (vnnlib-version <2.0>)
        (declare-network f (declare-input A TYPE [1]) (declare-output F TYPE [1]))
        (declare-network g (RELATION f) (declare-input B TYPE [1]) (declare-output G TYPE [1]))
        (assert (and (>= A[0] 0) (<= A[0] 1) (== A[0] B[0]) (> F[0] (+ G[0] 5))))
        """;
    Path file =
        save("related", text.replace("RELATION", relation).replace("TYPE", type).getBytes(UTF_8));
    return NetworkPair.prepare(
            Network.load(Sketch.bytes(first.model()), LoadOptions.defaults()),
            Network.load(Sketch.bytes(second.model()), LoadOptions.defaults()))
        .verify(Specification.read(file), Options.defaults());
  }

  @Test
  void modelsAreHeldToWhatIsDeclaredOfThem() throws IOException {
    Sketch first = new Sketch(13, 1).then("Mul", 2).then("Div", 3).then("Relu");
    Sketch other = new Sketch(13, 1).then("Mul", 2).then("Div", 5).then("Relu");
    assertEquals(Verdict.EQUIVALENT, asWritten("equal-to", "real", first, first).verdict());
    Exception unequal =
        assertThrows(
            InvalidInputException.class, () -> asWritten("equal-to", "real", first, other));
    assertTrue(unequal.toString().contains("g is equal-to f, but"), unequal.toString());
    assertEquals(List.of(), asWritten("isomorphic-to", "real", first, other).notes());
    Sketch plain = new Sketch(13, 1).then("Neg");
    assertTrue(
        asWritten("isomorphic-to", "real", first, plain)
            .notes()
            .toString()
            .contains("layers differ"));
    Sketch half = new Sketch(13, 1).then("Cast", Sketch.with("to", Sketch.HALF));
    Exception typed =
        assertThrows(
            InvalidInputException.class, () -> asWritten("isomorphic-to", "float32", first, half));
    assertTrue(typed.toString().contains("G is declared float32, but"), typed.toString());
  }

  @Test
  void aFileThatFitsDoesNotExcuseTheNext() throws IOException {
    Network network =
        Network.load(
            Sketch.bytes(new Sketch(13, 2, 3).then("Relu").model()), LoadOptions.defaults());
    NetworkPair pair = NetworkPair.prepare(network, network);
    Property close = Property.epsilon(1);
    Region fitting = box(2, 3);
    Region transposed = box(3, 2);
    for (int round = 0; round < 2; round++) {
      assertEquals(Verdict.EQUIVALENT, pair.verify(fitting, close, Options.defaults()).verdict());
      for (int call = 0; call < 2; call++) {
        String message =
            assertThrows(
                    InvalidInputException.class,
                    () -> pair.verify(transposed, close, Options.defaults()))
                .getMessage();
        assertTrue(message.contains("is declared [3, 2]"), message);
      }
    }
  }

  private Region box(int rows, int columns) throws IOException {
    StringBuilder text =
        new StringBuilder(
            """
            (vnnlib-version <2.0>)
            (declare-network f (declare-input A real [%s,%s]) (declare-output F real [6]))
            """
                .formatted(rows, columns));
    for (int i = 0; i < rows * columns; i++) {
      String input = "A[" + i / columns + "," + i % columns + "]";
      text.append("(assert (and (>= " + input + " 0) (<= " + input + " 1)))");
    }
    return Specification.read(save("rows" + rows, text.toString().getBytes(UTF_8))).region();
  }

  @Test
  void aUnionKeepsItsBoxesInOrder() {
    Region low = Region.box(new double[] {0}, new double[] {1});
    Region high = Region.box(new double[] {2}, new double[] {3});
    assertArrayEquals(new double[] {2}, Region.union(List.of(low, high)).lower(1));
    Region wide = Region.box(new double[2], new double[2]);
    assertThrows(InvalidInputException.class, () -> Region.union(List.of(low, wide)));
    assertThrows(InvalidInputException.class, () -> Region.union(List.of()));
  }

  private static void assertRefused(Path file, String cause) {
    String message =
        assertThrows(InvalidInputException.class, () -> Specification.read(file).region())
            .getMessage();
    assertTrue(message.startsWith(file + ": ") && message.contains(cause), message);
  }

  private Path save(String name, byte[] bytes) throws IOException {
    return Files.write(folder.resolve(name), bytes);
  }

  private static byte[] gzip(byte[] bytes, int times) throws IOException {
    ByteArrayOutputStream packed = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(packed)) {
      for (int i = 0; i < times; i++) {
        out.write(bytes);
      }
    }
    return packed.toByteArray();
  }
}
