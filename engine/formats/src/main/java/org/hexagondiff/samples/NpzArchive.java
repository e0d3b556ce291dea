package org.hexagondiff.samples;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.hexagondiff.graph.Refusal;

/** An .npz file: a zip archive of .npy files. Only the arrays that are asked for are unpacked. */
final class NpzArchive implements NamedArrays.Source {
  private static final int MAX_MEGABYTES = 512;
  private static final String DAMAGED = "not an .npz archive, or one that is cut short or damaged";

  private final ZipFile zip;
  private final Map<String, ZipEntry> entries = new LinkedHashMap<>();
  private long room = (long) MAX_MEGABYTES << 20;

  private NpzArchive(ZipFile zip) {
    this.zip = zip;
    for (ZipEntry entry : Collections.list(zip.entries())) {
      entries.put(entry.getName().replaceFirst("\\.npy$", ""), entry);
    }
  }

  static SampleRows read(Path file, Map<String, List<Integer>> inputs, Consumer<String> notes)
      throws IOException {
    try (ZipFile zip = new ZipFile(file.toFile())) {
      NpzArchive archive = new NpzArchive(zip);
      return NamedArrays.of(List.copyOf(archive.entries.keySet()), archive, inputs, notes);
    } catch (ZipException e) {
      throw new Refusal(DAMAGED, e);
    }
  }

  @Override
  public NpyArray samples(String name, List<Integer> inputShape) {
    ZipEntry entry = Objects.requireNonNull(entries.get(name));
    room -= entry.getSize();
    if (room < 0 || entry.getSize() < 0) {
      throw new Refusal("larger than the limit of " + MAX_MEGABYTES + " MB, unpacked, for .npz");
    }
    try (InputStream in = zip.getInputStream(entry)) {
      byte[] bytes = in.readNBytes((int) entry.getSize());
      // ZipFile does not check it.
      CRC32 checksum = new CRC32();
      checksum.update(bytes);
      if (checksum.getValue() != entry.getCrc()) {
        throw new Refusal(DAMAGED);
      }
      return NpyArray.samples(ByteBuffer.wrap(bytes), inputShape);
    } catch (IOException e) {
      throw new Refusal(DAMAGED, e);
    }
  }
}
