package org.hexagondiff.onnx;

import static org.hexagondiff.onnx.RefusalTest.assertRefused;
import static org.hexagondiff.onnx.Sketch.FLOAT;
import static org.hexagondiff.onnx.Sketch.INT64;
import static org.hexagondiff.onnx.Sketch.list;
import static org.hexagondiff.onnx.Sketch.resultOf;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.LoadOptions;
import org.hexagondiff.Network;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Files as they come: packed, with external data, with several outputs, or damaged. */
class ModelFileTest {
  @TempDir Path folder;

  private static Sketch doubling() {
    return new Sketch(13, 1).then("Mul", 2);
  }

  private static void assertDoubles(Network network) {
    assertArrayEquals(new double[] {6}, network.evaluate(new double[] {3}));
  }

  @Test
  void gzip() throws IOException {
    Path file = folder.resolve("a model.onnx.gz");
    try (OutputStream out = new GZIPOutputStream(Files.newOutputStream(file))) {
      out.write(Sketch.bytes(doubling().model()));
    }
    assertDoubles(Network.load(file));
    byte[] packed = Files.readAllBytes(file);
    assertRefused("cut short", Files.write(file, Arrays.copyOf(packed, packed.length - 12)));
    assertRefused("not a gzip file", Files.write(file, Sketch.bytes(doubling().model())));
  }

  @Test
  void wrongKindsOfFile() throws IOException {
    assertRefused("no such file", folder.resolve("absent.onnx"));
    assertRefused("a folder", folder);
    assertRefused("empty", Files.createFile(folder.resolve("empty.onnx")));
    assertRefused(
        "not an ONNX model",
        Files.writeString(folder.resolve("box.vnnlib"), "(declare-const X_0 Real)\n"));
  }

  @Test
  void everyTruncationIsRefused() throws IOException {
    byte[] whole = Sketch.bytes(doubling().model().toBuilder().removeOpset(1).build());
    for (int length = 0; length < whole.length; length++) {
      assertRefused("", Files.write(folder.resolve("cut.onnx"), Arrays.copyOf(whole, length)));
    }
  }

  @Test
  void initializersAmongInputsAndNodesOutOfOrder() {
    Sketch sketch = new Sketch(8, 1).node("Identity", resultOf(1)).node("Mul", "x", 2);
    sketch.graph.addInput(0, Sketch.port("c0", FLOAT)).addOutput(Sketch.port("t0", FLOAT, 1));
    assertDoubles(Network.load(sketch.save(folder)));
  }

  @Test
  void scoresArePreferredToLabels() {
    Sketch sketch =
        doubling().then("ArgMax").node("ZipMap", resultOf(0), list("classlabels_int64s", 4));
    sketch.graph.setNode(2, sketch.graph.getNode(2).toBuilder().setDomain("ai.onnx.ml"));
    sketch
        .graph
        .addOutput(Sketch.port("t1", INT64, 1))
        .addOutput(Wire.Port.newBuilder().setName("t2"));
    assertDoubles(Network.load(sketch.save(folder)));
    sketch.graph.addOutput(Sketch.port("t0", FLOAT, 1));
    Path file = sketch.save(folder);
    assertEquals(2, Network.load(file).outputSize());
    assertDoubles(Network.load(file, LoadOptions.defaults().withOutput("t0")));
    assertThrows(
        InvalidInputException.class,
        () -> Network.load(file, LoadOptions.defaults().withOutput("absent")));
  }

  private static Sketch external(String location, long offset) {
    Wire.Tensor.Builder tensor = Wire.Tensor.newBuilder().setType(FLOAT).setLocation(1);
    tensor.addExternal(Wire.Entry.newBuilder().setKey("location").setValue(location));
    tensor.addExternal(Wire.Entry.newBuilder().setKey("offset").setValue(Long.toString(offset)));
    return new Sketch(13, 1).then("Mul", tensor.build());
  }

  @Test
  void externalDataComesOnlyFromTheModelsFolder() throws IOException {
    byte[] data = {9, 9, 9, 0, 0, 0, 0x40};
    Path home = Files.createDirectories(folder.resolve("home"));
    Path outside = Files.write(folder.resolve("outside.data"), data);
    Files.write(Files.createDirectory(home.resolve("sub")).resolve("w.data"), data);
    Files.createSymbolicLink(home.resolve("link.data"), outside);
    assertDoubles(Network.load(external("sub/w.data", 3).save(home)));
    for (String location :
        List.of("../outside.data", "sub/../../outside.data", outside.toString(), "link.data")) {
      assertRefused("outside the model's folder", external(location, 3).save(home));
    }
    assertRefused("cut short", external("sub/w.data", 4).save(home));
    assertRefused("offset", external("sub/w.data", -1).save(home));
    assertRefused("missing", external("absent.data", 0).save(home));
    assertRefused("not a regular file", external("sub", 0).save(home));
  }

  @Test
  void aModelAndItsDataMayBothBeLinksIntoOneFolder() throws IOException {
    Path blobs = Files.createDirectory(folder.resolve("blobs"));
    Path links = Files.createDirectory(folder.resolve("links"));
    Path data = Files.write(blobs.resolve("1f"), new byte[] {0, 0, 0, 0x40});
    Files.createSymbolicLink(links.resolve("w.data"), data);
    Path model = external("w.data", 0).save(blobs);
    assertDoubles(Network.load(Files.createSymbolicLink(links.resolve("m.onnx"), model)));
  }
}
