package org.hexagondiff.samples;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Predicate;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.hexagondiff.graph.Refusal;

/** Gets the bytes of arrays from a .npy file, or from an .npz file, which is a zip of those. */
final class NumpyFiles {
  private static final int MAX_MEGABYTES = 512;

  private NumpyFiles() {}

  static ByteBuffer npy(Path file) throws IOException {
    try (FileChannel channel = FileChannel.open(file)) {
      if (channel.size() > Integer.MAX_VALUE) {
        throw new Refusal("larger than the limit of 2 GB for .npy");
      }
      return channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size());
    }
  }

  static NumberArray only(ByteBuffer bytes) {
    return new NumberArray(NpyHeader.read(bytes), bytes);
  }

  /** Returns an archive's arrays by name. Those that are not wanted stay packed, and are empty. */
  static Map<String, ByteBuffer> npz(Path file, Predicate<String> wanted) throws IOException {
    Map<String, ByteBuffer> arrays = new LinkedHashMap<>();
    long room = (long) MAX_MEGABYTES << 20;
    try (ZipFile zip = new ZipFile(file.toFile())) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        String name = entry.getName().replaceFirst("\\.npy$", "");
        byte[] bytes = {};
        if (zip.size() == 1 || wanted.test(name)) {
          room -= entry.getSize();
          if (room < 0 || entry.getSize() < 0) {
            throw new Refusal("larger than the limit of " + MAX_MEGABYTES + " MB, unpacked");
          }
          bytes = unpacked(zip, entry);
        }
        arrays.put(name, ByteBuffer.wrap(bytes));
      }
    } catch (ZipException | EOFException e) {
      throw new Refusal("not an .npz archive, or one that is cut short or damaged", e);
    }
    return arrays;
  }

  private static byte[] unpacked(ZipFile zip, ZipEntry entry) throws IOException {
    try (InputStream in = zip.getInputStream(entry)) {
      byte[] bytes = in.readNBytes((int) entry.getSize());
      // ZipFile does not check it.
      CRC32 checksum = new CRC32();
      checksum.update(bytes);
      if (checksum.getValue() != entry.getCrc()) {
        throw new ZipException("wrong checksum");
      }
      return bytes;
    }
  }
}
