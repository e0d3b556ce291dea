package org.hexagondiff.samples;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipFile;
import org.hexagondiff.graph.Limits;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.tensor.Names;
import org.jspecify.annotations.Nullable;

/** Gets the bytes of arrays from a .npy file, or from an .npz file, which is a zip of those. */
final class NumpyFiles {
  private static final long ROOM = Math.min(512 << 20, Limits.READING_BYTES);

  private NumpyFiles() {}

  /** Returns a copy, so that saving the file again changes nothing. A large one stays on disk. */
  static ByteBuffer npy(Path file) throws IOException {
    long size = Files.size(file);
    if (size > Integer.MAX_VALUE) {
      throw new Refusal("larger than the limit of 2 GB for .npy");
    }
    if (size <= Limits.READING_BYTES / 4) {
      return ByteBuffer.wrap(Files.readAllBytes(file));
    }
    Path copy = Files.createTempFile("hexagondiff", ".npy");
    try (FileChannel channel = FileChannel.open(copy, READ, WRITE, DELETE_ON_CLOSE)) {
      Files.copy(file, Channels.newOutputStream(channel));
      return channel.map(FileChannel.MapMode.READ_ONLY, 0, Math.min(size, channel.size()));
    }
  }

  /** Returns the arrays that were saved one after another, as to a file that is kept open. */
  static List<NumberArray> all(ByteBuffer bytes) {
    List<NumberArray> arrays = new ArrayList<>();
    try {
      do {
        arrays.add(new NumberArray(NpyHeader.read(bytes), bytes));
      } while (bytes.hasRemaining());
    } catch (Refusal e) {
      throw arrays.isEmpty()
          ? e
          : new Refusal("after array " + arrays.size() + ": " + e.getMessage(), e);
    }
    return arrays;
  }

  static NumberArray only(ByteBuffer bytes) {
    List<NumberArray> arrays = all(bytes);
    if (arrays.size() > 1) {
      throw new Refusal("it holds " + arrays.size() + " arrays in a row; save just one");
    }
    return arrays.get(0);
  }

  /** Returns the shape of the first array in a stream, or null if it is no plain array. */
  static @Nullable List<Integer> shape(InputStream in) throws IOException {
    try (in) {
      return NpyHeader.read(ByteBuffer.wrap(in.readNBytes(NpyHeader.MAX_LENGTH))).shape();
    } catch (Refusal reportedIfItIsRead) {
      return null;
    }
  }

  static String name(ZipEntry entry) {
    return entry.getName().replaceFirst("\\.npy$", "");
  }

  /** Returns an archive's arrays by name. Those that are not wanted stay packed, and are empty. */
  static Map<String, ByteBuffer> npz(Path file, Predicate<String> wanted) throws IOException {
    Map<String, ByteBuffer> arrays = new LinkedHashMap<>();
    long room = ROOM;
    try (ZipFile zip = new ZipFile(file.toFile())) {
      for (ZipEntry entry : Collections.list(zip.entries())) {
        String name = name(entry);
        byte[] bytes = {};
        if (zip.size() == 1 || wanted.test(name)) {
          room -= entry.getSize();
          if (room < 0 || entry.getSize() < 0) {
            throw new Refusal("larger than the limit of " + (ROOM >> 20) + " MB, unpacked");
          }
          bytes = unpacked(zip, entry);
        }
        if (arrays.put(name, ByteBuffer.wrap(bytes)) != null) {
          throw new Refusal("two arrays are named " + Names.quoted(name));
        }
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
