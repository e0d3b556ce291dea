package org.hexagondiff.onnx;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnsafeByteOperations;
import java.io.ByteArrayInputStream;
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
import org.hexagondiff.graph.MemoryBudget;
import org.hexagondiff.graph.Refusal;

/** Parses a model file, once a pass that keeps nothing has found it within the limits. */
final class ModelFile {
  private static final int BUFFER = 1 << 16;
  private static final String DAMAGED = "not an ONNX model, or one that is cut short or damaged";

  private ModelFile() {}

  static Wire.Model read(Path file, MemoryBudget budget) {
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
        length = FieldCounter.check(in, isPacked(file));
      }
      ModelLimits.requireRoom(length);
      budget.grant(ModelLimits.MEMORY_PER_BYTE * length);
      byte[] bytes = new byte[length];
      try (DataInputStream in = new DataInputStream(open(file))) {
        // In pieces, since a channel reads through a native buffer as large as the request.
        for (int at = 0; at < length; at += Math.min(BUFFER, length - at)) {
          in.readFully(bytes, at, Math.min(BUFFER, length - at));
        }
      }
      // The tensors stay where they are in these bytes, which nobody else has.
      CodedInputStream in = UnsafeByteOperations.unsafeWrap(bytes).newCodedInput();
      in.enableAliasing(true);
      return Wire.Model.parseFrom(in);
    } catch (NoSuchFileException e) {
      throw new Refusal("no such file", e);
    } catch (AccessDeniedException e) {
      throw new Refusal("permission denied", e);
    } catch (InvalidProtocolBufferException e) {
      throw new Refusal(DAMAGED, e);
    } catch (ZipException | EOFException e) {
      throw new Refusal("not a gzip file, or one that is cut short or damaged", e);
    } catch (IOException e) {
      throw new Refusal("cannot be read: " + e.getMessage(), e);
    }
  }

  static Wire.Model read(byte[] bytes, MemoryBudget budget) {
    if (bytes.length > ModelLimits.BYTES) {
      throw ModelLimits.tooLarge("the model");
    }
    ModelLimits.requireRoom(bytes.length);
    try {
      budget.grant(
          ModelLimits.MEMORY_PER_BYTE * FieldCounter.check(new ByteArrayInputStream(bytes), false));
      return Wire.Model.parseFrom(bytes);
    } catch (IOException e) {
      throw new Refusal(DAMAGED, e);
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
