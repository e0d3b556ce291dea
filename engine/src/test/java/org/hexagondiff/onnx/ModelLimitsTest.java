package org.hexagondiff.onnx;

import static org.hexagondiff.onnx.Sketch.LAST;
import static org.hexagondiff.onnx.Sketch.list;
import static org.hexagondiff.onnx.Sketch.longs;
import static org.hexagondiff.onnx.Sketch.positive;
import static org.hexagondiff.onnx.Sketch.weights;
import static org.hexagondiff.onnx.Sketch.with;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.WireFormat;
import com.sun.management.ThreadMXBean;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.IntFunction;
import java.util.zip.GZIPOutputStream;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.LoadOptions;
import org.hexagondiff.Network;
import org.hexagondiff.Options;
import org.hexagondiff.files.ModelLimits;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Input past a limit is refused in a small heap, and below the limits reading is linear. */
class ModelLimitsTest {
  @TempDir Path folder;

  /** Prints why each file is refused. */
  public static void main(String[] files) {
    for (String file : files) {
      System.out.println(
          assertThrows(InvalidInputException.class, () -> Network.load(Path.of(file)))
              .getMessage());
    }
  }

  @Test
  void refusalsFitInASmallHeap() throws IOException, InterruptedException {
    Map<Path, String> causes = new LinkedHashMap<>();
    Path sparse = folder.resolve("huge.onnx");
    try (RandomAccessFile file = new RandomAccessFile(sparse.toFile(), "rw")) {
      file.setLength(ModelLimits.BYTES + 1L);
    }
    causes.put(sparse, "the file is larger than 2 GiB");
    causes.put(bomb(), "does not fit in a heap of");
    causes.put(
        oneField("claim.onnx.gz", Integer.MAX_VALUE), "the unpacked file is larger than 2 GiB");
    causes.put(oneField("heavy.onnx", 1 << 30), "does not fit in a heap of");
    causes.put(graphOfEmpty(Wire.Graph.NODE_FIELD_NUMBER), "more than 50000 nodes");
    causes.put(graphOfEmpty(Wire.Graph.INITIALIZER_FIELD_NUMBER), "more than 1048576 fields");
    causes.put(saved(new Sketch(13, 1 << 20, 1 << 20).then("Relu")), "elements, the limit");
    causes.put(saved(new Sketch(13, 1 << 25).then("Relu")), "neurons; the limit");
    causes.put(
        saved(new Sketch(13, 1).then("Reshape", longs(new long[17]))), "dimensions; the limit");
    causes.put(saved(new Sketch(13, 1).node("ConstantOfShape", longs(1 << 26))), "unfolds");
    causes.put(
        saved(new Sketch(13, 1, 1, 1000, 1000).then("MaxPool", list("kernel_shape", 500, 500))),
        "unfolds");
    Sketch doubling = new Sketch(13, 64);
    Sketch shifts = new Sketch(13, 1 << 20);
    Sketch wide = new Sketch(13, 1 << 23);
    for (int i = 0; i < 40; i++) {
      doubling.then("Concat", LAST, with("axis", 0));
      shifts.then("Add", 1);
      wide.then("Tanh");
    }
    causes.put(saved(doubling), "unfolds");
    causes.put(saved(shifts), "unfolds");
    causes.put(saved(wide), "neurons, the limit");

    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(
        List.of("-Xmx256m", "-cp", System.getProperty("java.class.path"), getClass().getName()));
    causes.keySet().forEach(file -> command.add(file.toString()));
    Path log = folder.resolve("log");
    Process child =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    int status = child.waitFor();
    String output = Files.readString(log);
    assertEquals(0, status, output);
    causes.forEach(
        (file, cause) ->
            assertTrue(
                output
                    .lines()
                    .anyMatch(line -> line.startsWith(file + ": ") && line.contains(cause)),
                cause + " in " + output));
  }

  @Test
  void onlyTheReadingOfALargeModelStops() {
    LoadOptions late =
        LoadOptions.defaults().withLimits(Options.defaults().withTimeout(Duration.ZERO));
    byte[] large = Sketch.bytes(new Sketch(13, 1 << 21).then("Add", 1).model());
    assertThrows(CancellationException.class, () -> Network.load(large, late));
    byte[] small = Sketch.bytes(new Sketch(13, 8).then("Add", 1).model());
    assertEquals(8, Network.load(small, late).outputSize());
  }

  private Path saved(Sketch sketch) throws IOException {
    return sketch.save(Files.createTempDirectory(folder, "case"));
  }

  /** Many gzip members, each of which holds one large field. */
  private Path bomb() throws IOException {
    ByteArrayOutputStream member = new ByteArrayOutputStream();
    try (OutputStream out = new GZIPOutputStream(member)) {
      Wire.Tensor.Builder zeros =
          Wire.Tensor.newBuilder().setRaw(ByteString.copyFrom(new byte[1 << 22]));
      Wire.Model.newBuilder()
          .setGraph(Wire.Graph.newBuilder().addInitializer(zeros))
          .build()
          .writeTo(out);
    }
    Path file = folder.resolve("bomb.onnx.gz");
    try (OutputStream out = Files.newOutputStream(file)) {
      for (int i = 0; i < 100; i++) {
        member.writeTo(out);
      }
    }
    return file;
  }

  /** The start of a field of this length, which only a file that is not packed goes on with. */
  private Path oneField(String name, int length) throws IOException {
    Path file = folder.resolve(name);
    boolean packed = name.endsWith(".gz");
    try (OutputStream plain = Files.newOutputStream(file);
        OutputStream out = packed ? new GZIPOutputStream(plain) : plain) {
      CodedOutputStream fields = CodedOutputStream.newInstance(out);
      fields.writeTag(99, WireFormat.WIRETYPE_LENGTH_DELIMITED);
      fields.writeUInt32NoTag(length);
      fields.flush();
    }
    if (!packed) {
      try (RandomAccessFile longer = new RandomAccessFile(file.toFile(), "rw")) {
        longer.setLength(longer.length() + length);
      }
    }
    return file;
  }

  private Path graphOfEmpty(int field) throws IOException {
    byte[] graph = new byte[10_000_000];
    for (int i = 0; i < graph.length; i += 2) {
      graph[i] = (byte) (field << 3 | WireFormat.WIRETYPE_LENGTH_DELIMITED);
    }
    Path file = folder.resolve(field + ".onnx");
    try (OutputStream out = Files.newOutputStream(file)) {
      CodedOutputStream coded = CodedOutputStream.newInstance(out);
      coded.writeByteArray(Wire.Model.GRAPH_FIELD_NUMBER, graph);
      coded.flush();
    }
    return file;
  }

  @Test
  void tenTimesTheModelTakesAboutTenTimesTheMemory() {
    List<IntFunction<Sketch>> families =
        List.of(ModelLimitsTest::deep, ModelLimitsTest::broad, ModelLimitsTest::image);
    for (var family : families) {
      allocated(family.apply(1));
      double ratio = (double) allocated(family.apply(10)) / allocated(family.apply(1));
      assertTrue(ratio < 12, "ratio " + ratio);
    }
  }

  static Sketch deep(int scale) {
    Sketch sketch = new Sketch(13, 1, 8);
    for (int i = 0; i < 200 * scale; i++) {
      sketch.then("Gemm", weights(8, 8), weights(8)).then("Relu");
    }
    return sketch;
  }

  static Sketch broad(int scale) {
    return new Sketch(13, 1, 784).then("Gemm", weights(200 * scale, 784), with("transB", 1));
  }

  static Sketch image(int scale) {
    Sketch sketch =
        new Sketch(13, 1, 3, 32 * scale, 32)
            .then("Conv", weights(16, 3, 3, 3), list("pads", 1, 1, 1, 1));
    sketch.then("BatchNormalization", weights(16), weights(16), weights(16), positive(16));
    return sketch.then("Relu").then("MaxPool", list("kernel_shape", 2, 2), list("strides", 2, 2));
  }

  private long allocated(Sketch sketch) {
    Path file = sketch.save(folder);
    var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getCurrentThreadAllocatedBytes();
    Network.load(file);
    return threads.getCurrentThreadAllocatedBytes() - before;
  }
}
