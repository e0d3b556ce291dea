package org.hexagondiff.app.batch;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.hexagondiff.Network;
import org.hexagondiff.app.batch.results.RowFingerprint;
import org.jspecify.annotations.Nullable;

/** Hashes of files' contents. A file is read again only if its size or its time has changed. */
final class FileDigests {
  /** Stands for a file that cannot be read, which the row's own error then explains. */
  static final String UNREADABLE = "unreadable";

  private record Stamp(Path file, long size, FileTime modified, @Nullable Object key) {}

  private final Map<Stamp, String> digests = new ConcurrentHashMap<>();
  private final Map<Stamp, List<Path>> weightFiles = new ConcurrentHashMap<>();

  static String ofText(String text) {
    return hex(sha256().digest(text.getBytes(StandardCharsets.UTF_8)));
  }

  String of(Path file) {
    try {
      return digests.computeIfAbsent(stamp(file), stamp -> read(file));
    } catch (IOException | UncheckedIOException e) {
      return UNREADABLE;
    }
  }

  /** Covers the files beside the model that hold its weights, too. */
  String ofModel(Path file) {
    StringBuilder all = new StringBuilder(of(file));
    try {
      for (Path weights :
          weightFiles.computeIfAbsent(stamp(file), stamp -> Network.weightFiles(file))) {
        all.append('+').append(of(weights));
      }
    } catch (IOException e) {
      return UNREADABLE;
    }
    return all.toString();
  }

  private static Stamp stamp(Path file) throws IOException {
    BasicFileAttributes attributes = Files.readAttributes(file, BasicFileAttributes.class);
    if (!attributes.isRegularFile()) {
      throw new IOException("not a regular file");
    }
    return new Stamp(file, attributes.size(), attributes.lastModifiedTime(), attributes.fileKey());
  }

  private static String read(Path file) {
    MessageDigest digest = sha256();
    try (InputStream in = new DigestInputStream(Files.newInputStream(file), digest)) {
      in.transferTo(OutputStream.nullOutputStream());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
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
