package org.hexagondiff.samples;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.hexagondiff.graph.Refusal;

/** Samples from an .npz archive that has an array for each of the model's inputs. */
record NpzArchive(List<NpyArray> arrays) implements SampleRows {
  private static final int MAX_MEGABYTES = 512;

  /** An only array serves an only input, whatever their names. */
  static NpzArchive read(Path file, Map<String, List<Integer>> inputs, Consumer<String> notes)
      throws IOException {
    try (ZipFile zip = new ZipFile(file.toFile())) {
      Map<String, ZipEntry> entries = new LinkedHashMap<>();
      for (ZipEntry entry : Collections.list(zip.entries())) {
        entries.put(entry.getName().replaceFirst("\\.npy$", ""), entry);
      }
      List<String> names = List.copyOf(entries.keySet());
      List<NpyArray> arrays = new ArrayList<>();
      long room = (long) MAX_MEGABYTES << 20;
      for (Map.Entry<String, List<Integer>> input : inputs.entrySet()) {
        String name = inputs.size() == 1 && names.size() == 1 ? names.get(0) : input.getKey();
        ZipEntry entry = entries.remove(name);
        if (entry == null) {
          throw new Refusal(
              "no array is named after the input "
                  + Cells.quoted(name)
                  + "; there are "
                  + quoted(names));
        }
        room -= entry.getSize();
        if (room < 0) {
          throw new Refusal(
              "larger than the limit of " + MAX_MEGABYTES + " MB, unpacked, for .npz");
        }
        try {
          arrays.add(sameCount(NpyArray.samples(bytes(zip, entry), input.getValue()), arrays));
        } catch (Refusal e) {
          throw new Refusal(Cells.quoted(name) + ": " + e.getMessage(), e);
        }
      }
      if (!entries.isEmpty()) {
        notes.accept(
            "leaving out "
                + quoted(List.copyOf(entries.keySet()))
                + ": no free input has that name");
      }
      return new NpzArchive(arrays);
    } catch (ZipException e) {
      throw new Refusal("not an .npz archive, or one that is cut short or damaged", e);
    }
  }

  @Override
  public int count() {
    return arrays.get(0).count();
  }

  @Override
  public double[] get(int sample) {
    List<double[]> parts = new ArrayList<>();
    for (NpyArray array : arrays) {
      parts.add(array.get(sample));
    }
    return Layouts.joined(parts);
  }

  private static ByteBuffer bytes(ZipFile zip, ZipEntry entry) throws IOException {
    try (InputStream in = zip.getInputStream(entry)) {
      byte[] bytes = in.readNBytes((int) entry.getSize());
      // ZipFile does not check it.
      CRC32 checksum = new CRC32();
      checksum.update(bytes);
      if (checksum.getValue() != entry.getCrc()) {
        throw new ZipException("wrong checksum");
      }
      return ByteBuffer.wrap(bytes);
    }
  }

  private static NpyArray sameCount(NpyArray array, List<NpyArray> earlier) {
    if (!earlier.isEmpty() && earlier.get(0).count() != array.count()) {
      throw new Refusal(
          "the number of samples is "
              + array.count()
              + ", but the first input's is "
              + earlier.get(0).count());
    }
    return array;
  }

  private static String quoted(List<String> names) {
    return names.isEmpty() ? "none" : String.join(", ", names.stream().map(Cells::quoted).toList());
  }
}
