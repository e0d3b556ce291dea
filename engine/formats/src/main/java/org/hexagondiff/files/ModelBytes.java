package org.hexagondiff.files;

import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Locale;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.hexagondiff.graph.Refusal;

/** Reads a model file, once a pass that keeps nothing has found it within the limits. */
public final class ModelBytes {
  private static final int BUFFER = 1 << 16;

  /** That first pass, over the unpacked bytes. */
  public interface Measure {
    /** Returns how many bytes to read. */
    int length(InputStream in, boolean packed) throws IOException;
  }

  private ModelBytes() {}

  public static byte[] read(Path file, Measure measure) {
    ForeignModels.refuse(file);
    ForeignModels.refuse(start(file, ForeignModels.START), file.toString());
    try {
      if (Files.exists(file) && !Files.isRegularFile(file)) {
        throw new Refusal(Files.isDirectory(file) ? "a folder, not a file" : "not a regular file");
      }
      if (Files.size(file) > ModelLimits.BYTES) {
        throw ModelLimits.tooLarge("the file");
      }
      if (Files.size(file) == 0) {
        throw new Refusal("the file is empty");
      }
      int length;
      try (InputStream in = open(file)) {
        length = measure.length(in, isPacked(file));
      }
      ModelLimits.requireRoom(length);
      byte[] bytes = new byte[length];
      try (DataInputStream in = new DataInputStream(open(file))) {
        // In pieces, since a channel reads through a native buffer as large as the request.
        for (int at = 0; at < length; at += Math.min(BUFFER, length - at)) {
          in.readFully(bytes, at, Math.min(BUFFER, length - at));
        }
      }
      return bytes;
    } catch (NoSuchFileException e) {
      throw new Refusal("no such file", e);
    } catch (AccessDeniedException e) {
      throw new Refusal("permission denied", e);
    } catch (ZipException | EOFException e) {
      throw new Refusal("not a gzip file, or one that is cut short or damaged", e);
    } catch (IOException e) {
      throw new Refusal("cannot be read: " + e.getMessage(), e);
    }
  }

  /** The first bytes of a file; none if it cannot be read, which reading it then explains. */
  public static byte[] start(Path file, int length) {
    if (!Files.isRegularFile(file)) {
      return new byte[0];
    }
    try (InputStream in = open(file)) {
      return in.readNBytes(length);
    } catch (IOException e) {
      return new byte[0];
    }
  }

  private static boolean isPacked(Path file) {
    return file.toString().toLowerCase(Locale.ROOT).endsWith(".gz");
  }

  private static InputStream open(Path file) throws IOException {
    InputStream in = Files.newInputStream(file);
    try {
      return isPacked(file) ? new GZIPInputStream(in, BUFFER) : in;
    } catch (IOException e) {
      in.close();
      throw e;
    }
  }
}
