package org.hexagondiff.tflite;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.hexagondiff.graph.Backend;

/** A model, some inputs one after another, and the outputs of each runtime that can run it. */
@SuppressWarnings("ArrayRecordComponent")
record Recording(String name, byte[] model, float[] inputs, Map<Backend, float[]> outputs) {
  /** Reads an archive of testdata/tflite, or of the folder that {@code -Drecordings} names. */
  static List<Recording> of(String archive) {
    Path folder = Path.of(System.getProperty("recordings", "../testdata/tflite"));
    List<Recording> all = new ArrayList<>();
    try (ZipInputStream in = new ZipInputStream(Files.newInputStream(folder.resolve(archive)))) {
      for (ZipEntry entry = in.getNextEntry(); entry != null; entry = in.getNextEntry()) {
        ByteBuffer parts = ByteBuffer.wrap(in.readAllBytes()).order(ByteOrder.LITTLE_ENDIAN);
        byte[] model = new byte[parts.getInt()];
        float[] inputs = floats(parts.get(model));
        Map<Backend, float[]> outputs = new EnumMap<>(Backend.class);
        for (Backend backend : List.of(Backend.LITERT, Backend.XNNPACK, Backend.MICRO)) {
          outputs.put(backend, floats(parts));
        }
        outputs.values().removeIf(values -> values.length == 0);
        all.add(new Recording(entry.getName(), model, inputs, outputs));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return all;
  }

  private static float[] floats(ByteBuffer parts) {
    float[] values = new float[parts.getInt() / Float.BYTES];
    for (int j = 0; j < values.length; j++) {
      values[j] = parts.getFloat();
    }
    return values;
  }

  double[] input(int sample, int size) {
    double[] input = new double[size];
    for (int i = 0; i < size; i++) {
      input[i] = inputs[sample * size + i];
    }
    return input;
  }

  boolean hasIntegerKernels() {
    return name.contains("int8") || name.contains("int16");
  }
}
