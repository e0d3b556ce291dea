package org.hexagondiff.onnx;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.hexagondiff.files.ModelLimits;
import org.hexagondiff.graph.MemoryBudget;
import org.hexagondiff.graph.Refusal;
import org.hexagondiff.tensor.Names;
import org.jspecify.annotations.Nullable;

/** Reads tensors that are stored beside the model, and never from outside its folder. */
final class ExternalData {
  private final @Nullable Path file;
  private final MemoryBudget budget;
  private final Set<Path> seen = new HashSet<>();

  /** A model may be lowered twice, and must not change if its files do meanwhile. */
  private final IdentityHashMap<List<Wire.Entry>, ByteBuffer> kept = new IdentityHashMap<>();

  private long total;

  /** A model that was given as bytes has no file, and so no folder. */
  ExternalData(@Nullable Path model, MemoryBudget budget) {
    file = model == null ? null : model.toAbsolutePath();
    this.budget = budget;
  }

  ByteBuffer read(List<Wire.Entry> entries, long bytes) {
    return kept.computeIfAbsent(entries, unused -> fetch(entries, bytes));
  }

  private ByteBuffer fetch(List<Wire.Entry> entries, long bytes) {
    String location = "";
    long offset = 0;
    for (Wire.Entry entry : entries) {
      if (entry.getKey().equals("location")) {
        location = entry.getValue();
      } else if (entry.getKey().equals("offset")) {
        offset = count(entry);
      } else if (entry.getKey().equals("length") && count(entry) != bytes) {
        throw new Refusal("it has " + count(entry) + " bytes, but its shape needs " + bytes);
      }
    }
    total += bytes;
    if (total > ModelLimits.BYTES) {
      throw ModelLimits.tooLarge("the external data");
    }
    String subject = "its data file " + Names.quoted(location);
    if (file == null) {
      throw new Refusal(subject + " cannot be found from bytes; load the model by its path");
    }
    try {
      return read(confined(file, location, subject), offset, bytes);
    } catch (NoSuchFileException e) {
      throw new Refusal(subject + " is missing; it must be kept beside the model", e);
    } catch (EOFException e) {
      throw new Refusal(subject + " is cut short", e);
    } catch (IOException | InvalidPathException e) {
      throw new Refusal(subject + " cannot be read", e);
    }
  }

  /**
   * The model may itself be a link, as in a download cache, and then its target's folder counts.
   */
  private static Path confined(Path model, String location, String subject) throws IOException {
    Path folder = Objects.requireNonNull(model.getParent()).toRealPath();
    Path relative = folder.getFileSystem().getPath(location).normalize();
    if (relative.getRoot() == null && !relative.startsWith("..")) {
      Path real = folder.resolve(relative).toRealPath();
      if (real.startsWith(folder) || real.resolveSibling("").equals(targetFolder(model))) {
        if (!Files.isRegularFile(real)) {
          throw new Refusal(subject + " is not a regular file");
        }
        return real;
      }
    }
    throw new Refusal(subject + " is outside the model's folder");
  }

  private static Path targetFolder(Path model) throws IOException {
    return model.toRealPath().resolveSibling("");
  }

  private ByteBuffer read(Path data, long offset, long bytes) throws IOException {
    try (FileChannel channel = FileChannel.open(data)) {
      if (offset > channel.size() - bytes) {
        throw new EOFException();
      }
      if (seen.add(data)) {
        budget.grant(ModelLimits.MEMORY_PER_BYTE * Math.min(channel.size(), ModelLimits.BYTES));
      }
      ModelLimits.requireRoom(total);
      budget.spend(bytes);
      ByteBuffer buffer = ByteBuffer.allocate((int) bytes);
      while (buffer.hasRemaining()) {
        if (channel.read(buffer, offset + buffer.position()) < 0) {
          throw new EOFException();
        }
      }
      return buffer.flip();
    }
  }

  private static long count(Wire.Entry entry) {
    String problem = "its " + entry.getKey() + " is " + Names.quoted(entry.getValue());
    try {
      long count = Long.parseLong(entry.getValue());
      if (count < 0) {
        throw new Refusal(problem);
      }
      return count;
    } catch (NumberFormatException e) {
      throw new Refusal(problem, e);
    }
  }
}
