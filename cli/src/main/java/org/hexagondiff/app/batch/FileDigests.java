package org.hexagondiff.app.batch;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.hexagondiff.Network;
import org.hexagondiff.app.batch.results.RowFingerprint;
import org.jspecify.annotations.Nullable;

/** Hashes of files' contents. A file is read again only if its stamp has changed. */
final class FileDigests {
  /** Stands for a file that cannot be read, which the row's own error then explains. */
  static final String UNREADABLE = "unreadable";

  /** A copy can keep a file's time of modification, but not that of its last change. */
  private static final String STAMP =
      (FileSystems.getDefault().supportedFileAttributeViews().contains("unix") ? "unix:ctime," : "")
          + "size,lastModifiedTime,fileKey";

  private final Map<String, String> digests = new ConcurrentHashMap<>();
  private final Map<String, List<Path>> weightFiles = new ConcurrentHashMap<>();

  static String ofText(String text) {
    return hex(sha256().digest(text.getBytes(StandardCharsets.UTF_8)));
  }

  String of(Path file) {
    // A pipe could be read only once.
    return Files.isRegularFile(file)
        ? Objects.requireNonNullElse(
            digests.computeIfAbsent(stamp(file), stamp -> read(file)), UNREADABLE)
        : UNREADABLE;
  }

  /** Returns the files beside a model that hold its weights. */
  List<Path> weightFiles(Path model) {
    return Files.isRegularFile(model)
        ? weightFiles.computeIfAbsent(stamp(model), stamp -> Network.weightFiles(model))
        : List.of();
  }

  /** Returns what changes whenever the file is written or replaced. */
  static String stamp(Path file) {
    try {
      return file + " " + (Files.isRegularFile(file) ? Files.readAttributes(file, STAMP) : "");
    } catch (IOException e) {
      return file + " " + UNREADABLE;
    }
  }

  private static @Nullable String read(Path file) {
    MessageDigest digest = sha256();
    try (InputStream in = new DigestInputStream(Files.newInputStream(file), digest)) {
      in.transferTo(OutputStream.nullOutputStream());
    } catch (IOException e) {
      return null;
    }
    return hex(digest.digest());
  }

  private static String hex(byte[] hash) {
    return HexFormat.of().formatHex(hash, 0, RowFingerprint.DIGITS / 2);
  }

  private static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("every JVM has SHA-256", e);
    }
  }
}
