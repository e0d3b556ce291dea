package org.hexagondiff.samples;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.Network;
import org.hexagondiff.Samples;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.model.ModelPort;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SampleFilesTest {
  @TempDir Path folder;
  private final List<String> notes = new ArrayList<>();

  @ParameterizedTest
  @ValueSource(
      strings = {
        "1,0.5,-2,0\n4,5,6,7e-1",
        "\uFEFF1,0.5,-2,0\r\n4,5,6,0.7\r\n",
        "\n 1 , .5 , -2. , +0 \n\n  \n,,,\n4,5,6,7E-1,,\n",
        "a,b c,größe,x3\n\"1\",\"0.5\",\"-2\",\"0\"\n4,5,6,0.7\n",
        "# saved by numpy\n1,0.5,-2,0\n4,5,6,0.7\n",
        "1.0e+00 5.0e-01 -2.0e+00 0.0e+00\n4  5 6 0.7\n",
        "a\tb\tc\td\n1\t0.5\t-2\t0\n4\t5\t6\t0.7\n",
        "1;0.5; -2 ;0;\n;;;\n4;5;6;0.7\n",
        "0,1,2,3\n1,0.5,-2,0\n4,5,6,0.7\n"
      })
  void csvAsPeopleSaveIt(String text) throws IOException {
    SampleRows samples = read(Files.writeString(folder.resolve("s.csv"), text), 1, 4);
    assertEquals(2, samples.count());
    assertArrayEquals(new double[] {1, 0.5, -2, 0}, samples.get(0));
    assertArrayEquals(new double[] {4, 5, 6, 0.7}, samples.get(1));
    boolean lineLeftOut = text.startsWith("0,1") || text.contains(",,,") || text.contains(";;;");
    assertEquals(lineLeftOut ? 1 : 0, notes.size());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          0,500;1.5      | write decimals with a point
          1/2/3          | one whole sample
          1;;2           | line 1, column 2 is empty
          1,2/1,2,3      | line 2 has 3 values, but the model has 2 inputs; remove any label
          1,2//3,x       | line 3, column 2
          1,x/3,4        | line 1, column 2
          nan,NaN/1,2    | line 1, column 1
          ,2             | line 1, column 1
          1,2f           | is not a number
          1,"2           | not CSV text
          a,b            | no samples
          """)
  void badCsvNamesItsCause(String text, String cause) throws IOException {
    refused(Files.writeString(folder.resolve("s.csv"), text.replace('/', '\n')), cause, 2);
  }

  @Test
  void otherKindsOfFileAreNamed() throws IOException {
    refused(Files.writeString(folder.resolve("s.csv"), "1,2\n", UTF_16), "not UTF-8", 2);
    refused(Files.writeString(folder.resolve("s.npy"), "1,2\n"), "not a NumPy", 2);
    refused(Files.writeString(folder.resolve("s.npz"), "1,2\n"), "not an .npz archive", 2);
    Network network = Network.builder(2).relu().build();
    String message =
        assertThrows(InvalidInputException.class, () -> Samples.read(folder, network)).getMessage();
    assertTrue(message.startsWith(folder + ": this is a folder"), message);
  }

  @ParameterizedTest
  @CsvSource({
    "<f2, 00c1, -2.5",
    "<f2, 0100, 5.9604644775390625e-8",
    "<f4, 0000c03f, 1.5",
    ">f4, 3fc00000, 1.5",
    "<f8, 000000000000f8bf, -1.5",
    "|u1, ff, 255",
    "|i1, ff, -1",
    "|b1, 01, 1",
    "<u2, ffff, 65535",
    "<i2, feff, -2",
    "<u4, ffffffff, 4294967295",
    "<i4, fdffffff, -3",
    "<i8, fcffffffffffffff, -4"
  })
  void npyElementTypes(String type, String data, double value) throws IOException {
    assertArrayEquals(new double[] {value}, read(npy(type, "False", "1,", data), 1).get(0));
  }

  @Test
  void npyInEitherOrder() throws IOException {
    String data = "000102030405060708090a0b";
    SampleRows rows = read(npy("|u1", "False", "2, 2, 3", data), 1, 6);
    assertEquals(2, rows.count());
    assertArrayEquals(new double[] {6, 7, 8, 9, 10, 11}, rows.get(1));
    SampleRows columns = read(npy("|u1", "True", "2, 2, 3", data), 1, 2, 3);
    assertArrayEquals(new double[] {1, 5, 9, 3, 7, 11}, columns.get(1));
    assertEquals(1, read(npy("|u1", "False", "4, 3", data), 1, 1, 4, 3).count());
  }

  @Test
  void badNpyNamesItsCause() throws IOException {
    String data = "00".repeat(12);
    refused(npy("|u1", "False", "1, 2, 2, 3", data), "transpose", 1, 3, 2, 2);
    refused(npy("|u1", "False", "2, 6", data), "shape [2, 6], but the model's input is [5]", 5);
    refused(npy("<f4", "False", "2000000000, 6", data), "truncated", 6);
    refused(npy("<f4", "False", "20000000000, 6", data), "too large", 6);
    refused(npy("|O", "False", "2, 6", data), "element type 'O'", 6);
    refused(npy("|u1", "False", "0, 6", ""), "no samples", 6);
  }

  @Test
  void npyCutAnywhereIsRefused() throws IOException {
    byte[] whole = Files.readAllBytes(npy("<f2", "False", "2, 2", "00".repeat(8)));
    for (int length = 0; length < whole.length; length++) {
      refused(Files.write(folder.resolve(length + ".npy"), Arrays.copyOf(whole, length)), "", 2);
    }
  }

  @Test
  void npzArraysGoByTheInputsNames() throws IOException {
    Path file = folder.resolve("s.npz");
    try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(file))) {
      zip.putNextEntry(new ZipEntry("gain.npy"));
      Files.copy(npy("|u1", "False", "2,", "0809"), zip);
      zip.putNextEntry(new ZipEntry("labels.npy"));
      zip.putNextEntry(new ZipEntry("audio.npy"));
      Files.copy(npy("|u1", "False", "2, 2", "01020304"), zip);
    }
    List<ModelPort> inputs = List.of(input("audio", 1, 2), input("gain", 1));
    SampleRows rows = SampleFiles.read(file, inputs, RoundingMode.HALF_EVEN, notes::add);
    assertEquals(2, rows.count());
    assertArrayEquals(new double[] {3, 4, 9}, rows.get(1));
    assertTrue(notes.get(0).contains("'labels'"), notes.get(0));
    refused(file, "no array is named after the input 'x'", 2);
  }

  @Test
  void aColumnThatNamesAnotherInputIsRefused() throws IOException {
    Path file = Files.writeString(folder.resolve("s.csv"), "b (km/h),c\n0.5,0.25\n");
    List<ModelPort> inputs = List.of(input("a", 1), input("b", 1));
    Refusal refusal =
        assertThrows(
            Refusal.class,
            () -> SampleFiles.read(file, inputs, RoundingMode.HALF_EVEN, notes::add));
    assertTrue(
        refusal.getMessage().startsWith("'b (km/h)' stands in the place"), refusal.getMessage());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          '# b wheel_a/2 1'                    |
          '# b, wheel_a/2 1'                   |
          '# b wheel_a/2,1'                    |
          '# b,wheel_a/# units: deg, m/2,1'    |
          '# wheel_a and b of a car/1,2'       |
          '# wheel_a,b/1,2/# wheel_a,b/3,4'    |
          '# wheel_a,b/1,2/# b,wheel_a/4,3'    | second header
          '1,2/# b wheel_a/4,3'                | stands in the place
          'b-deg,c/2,1'                        | stands in the place
          'c,Wheel A (km)/2,1'                 | stands in the place
          """)
  void namesCountHoweverTheyAreSeparated(String text, @Nullable String cause) throws IOException {
    Path file = Files.writeString(folder.resolve("s.csv"), text.replace('/', '\n'));
    List<ModelPort> inputs = List.of(input("wheel_a", 1), input("b", 1));
    if (cause == null) {
      SampleRows rows = SampleFiles.read(file, inputs, RoundingMode.HALF_EVEN, notes::add);
      assertArrayEquals(new double[] {1, 2}, rows.get(0));
      return;
    }
    Refusal refusal =
        assertThrows(
            Refusal.class,
            () -> SampleFiles.read(file, inputs, RoundingMode.HALF_EVEN, notes::add));
    assertTrue(refusal.getMessage().contains(cause), refusal.getMessage());
  }

  @Test
  void aFixedInputsColumnsGoByTheirNumbers() throws IOException {
    Path file = Files.writeString(folder.resolve("g.csv"), "g_1,g_10,g_2\n0.5,1.5,2.5\n");
    assertEquals(List.of(0.5, 2.5, 1.5), SampleFiles.fixed("g", file).values());
  }

  @Test
  void aRangeWithAUnitAfterItsNameKeepsItsPlace() throws IOException {
    Path file = Files.writeString(folder.resolve("r.csv"), "name,low,high\nb (m),1,2\na (s),3,4");
    assertThrows(
        Refusal.class, () -> SampleFiles.ranges(file, List.of(input("a", 1), input("b", 1))));
  }

  @Test
  void npyIsReadWholeAndOnce() throws IOException {
    Path file = npy("|u1", "False", "2,", "0102");
    Files.write(file, Files.readAllBytes(npy("|i1", "False", "2, 2", "030405ff")), APPEND);
    assertArrayEquals(new double[] {5, -1}, read(file, 2).get(2));
    assertThrows(Refusal.class, () -> SampleFiles.fixed("x", file));
    refused(Files.write(file, new byte[] {7}, APPEND), "after array 2", 2);

    Path saved = npy("|u1", "False", "2,", "0102");
    SampleRows rows = read(saved, 2);
    Files.write(saved, Files.readAllBytes(npy("|u1", "False", "2,", "0304")));
    assertArrayEquals(new double[] {1, 2}, rows.get(0));
  }

  @Test
  void arraysInMemoryFollowTheSameRules() {
    Network network = Network.builder(2).relu().build();
    double[] values = {1, 2, 3, 4};
    assertArrayEquals(new double[] {3, 4}, Samples.of(values, List.of(2, 2), network).get(1));
    Samples named = Samples.of(Map.of("x", values), Map.of("x", List.of(2, 2)), network);
    assertArrayEquals(new double[] {3, 4}, named.get(1));
    assertThrows(InvalidInputException.class, () -> Samples.of(values, List.of(4), network));
    assertThrows(InvalidInputException.class, () -> Samples.of(values, List.of(1, 2), network));
  }

  private Path npy(String type, String fortran, String shape, String hex) throws IOException {
    String header =
        "{'descr': '" + type + "', 'fortran_order': " + fortran + ", 'shape': (" + shape + "), }\n";
    byte[] data = HexFormat.of().parseHex(hex);
    ByteBuffer file = ByteBuffer.allocate(10 + header.length() + data.length);
    file.order(ByteOrder.LITTLE_ENDIAN).put("\u0093NUMPY\1\0".getBytes(ISO_8859_1));
    file.putShort((short) header.length()).put(header.getBytes(ISO_8859_1)).put(data);
    return Files.write(Files.createTempFile(folder, "s", ".npy"), file.array());
  }

  private SampleRows read(Path file, Integer... shape) throws IOException {
    return SampleFiles.read(file, List.of(input("x", shape)), RoundingMode.HALF_EVEN, notes::add);
  }

  private static ModelPort input(String name, Integer... shape) {
    return new ModelPort(name, "float32", List.of(shape), ModelPort.Use.FREE, List.of());
  }

  private void refused(Path file, String cause, Integer... shape) {
    String message = assertThrows(Refusal.class, () -> read(file, shape)).getMessage();
    assertTrue(message.contains(cause), message);
  }
}
