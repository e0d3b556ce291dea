package org.hexagondiff.app.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.hexagondiff.InvalidInputException;
import org.jspecify.annotations.Nullable;

/** Reads and writes UTF-8 files. A failure names the file, and its cause in words. */
public final class TextFiles {
  /** Files that were joined have one at the start of each. */
  private static final Pattern BYTE_ORDER_MARK = Pattern.compile("(?m)^\uFEFF");

  private TextFiles() {}

  public static String read(Path file, int maxMegabytes) {
    byte[] bytes = bytes(file, maxMegabytes);
    return decode(file, bytes, bytes.length);
  }

  public static byte[] bytes(Path file, int maxMegabytes) {
    try (InputStream in = Files.newInputStream(file)) {
      return bytes(file, in, maxMegabytes);
    } catch (IOException e) {
      throw new InvalidInputException(file + ": " + cause(e), e);
    }
  }

  /** Reads a file that is open already, and leaves it so. */
  public static byte[] bytes(Path file, InputStream in, int maxMegabytes) throws IOException {
    int limit = maxMegabytes << 20;
    byte[] bytes =
        Files.isRegularFile(file) && Files.size(file) > limit ? null : in.readNBytes(limit + 1);
    if (bytes == null || bytes.length > limit) {
      throw new InvalidInputException(
          file + ": the file may be at most " + maxMegabytes + " MB; split it into several");
    }
    return bytes;
  }

  /** Takes the first bytes of an array as the file's contents. */
  public static String decode(Path file, byte[] bytes, int length) {
    try {
      CharSequence text = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes, 0, length));
      return BYTE_ORDER_MARK.matcher(text).replaceAll("");
    } catch (CharacterCodingException e) {
      throw new InvalidInputException(file + ": not UTF-8 text; save it as \"CSV UTF-8\"", e);
    }
  }

  public static void write(Path file, CharSequence text) throws IOException {
    try {
      Files.writeString(file, text);
    } catch (IOException e) {
      throw notWritten(file, e);
    }
  }

  /** Makes a folder for output, if there is none. */
  public static void createFolder(@Nullable Path folder) {
    try {
      // On Java 17, createDirectories refuses a link to a folder.
      if (folder != null && !Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
    } catch (IOException e) {
      throw new InvalidInputException(folder + ": cannot make the folder: " + cause(e), e);
    }
  }

  public static IOException notWritten(Path file, IOException e) {
    return new IOException(file + ": cannot write: " + cause(e), e);
  }

  /** The file system's exceptions often give only the path. */
  public static String cause(IOException e) {
    if (e instanceof NoSuchFileException) {
      return "no such file or folder";
    }
    if (e instanceof AccessDeniedException) {
      return "permission denied";
    }
    if (e instanceof FileAlreadyExistsException) {
      return "already exists";
    }
    String reason = e instanceof FileSystemException failure ? failure.getReason() : e.getMessage();
    return reason == null ? e.getClass().getSimpleName() : reason;
  }
}
