package org.hexagondiff.app.ask;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.Network;

/**
 * Keeps a command from writing over one of its inputs, or twice to one file, however the paths are
 * spelt or linked. Name every input, and then each output before it is written.
 */
public final class OutputGuard {
  /** The links that an operating system follows before it gives up. */
  private static final int MAX_LINKS = 40;

  private final Set<Path> inputs = new LinkedHashSet<>();
  private final Set<Path> models = new LinkedHashSet<>();

  /** What each file is needed as, by its identity. */
  private final Map<Object, String> taken = new HashMap<>();

  /** Names inputs. */
  public OutputGuard reads(Collection<Path> files) {
    inputs.addAll(files);
    return this;
  }

  /** Names the files of an option as inputs, and a model's weight files with it. */
  public OutputGuard reads(Option option, Collection<Path> files) {
    if (option.kind == Option.Kind.MODEL) {
      models.addAll(files);
    }
    return reads(files);
  }

  /** Names all the files that the options name. */
  public OutputGuard reads(Flags flags) {
    for (Option option : Option.COLUMNS) {
      reads(option, option.files(flags.texts(option.flag)));
    }
    return this;
  }

  /** Returns the file, unless it is needed otherwise or cannot be written. The flag asks for it. */
  public Path writes(String flag, Path file) {
    if (Files.isDirectory(file)) {
      throw new InvalidInputException(file + ": " + flag + " needs a file, and this is a folder");
    }
    Path real = resolve(file, MAX_LINKS);
    if (Files.exists(file) && !Files.isRegularFile(file)) {
      // A device or a pipe holds nothing that could be lost.
      return file;
    }
    // Reading a large model twice is worth it only if there is something to lose.
    if (Files.exists(real)) {
      for (Path model : models) {
        inputs.addAll(Network.weightFiles(model));
      }
      models.clear();
    }
    for (Path input : inputs) {
      taken.putIfAbsent(identity(resolve(input, MAX_LINKS)), "an input, " + input);
    }
    inputs.clear();
    String other = taken.putIfAbsent(identity(real), "the file of " + flag + ", " + file);
    if (other != null) {
      throw new InvalidInputException(flag + " would overwrite " + other);
    }
    if (Files.exists(real) && !Files.isWritable(real)) {
      throw new InvalidInputException(file + ": permission denied");
    }
    return file;
  }

  /** Hard links, and names that differ only in case, share a key where the system has keys. */
  private static Object identity(Path real) {
    try {
      Object key = Files.readAttributes(real, BasicFileAttributes.class).fileKey();
      return key == null ? real.toRealPath() : key;
    } catch (IOException notThere) {
      return real;
    }
  }

  /** Unlike {@link Path#toRealPath}, this goes through folders and targets yet to be made. */
  private static Path resolve(Path file, int links) {
    Path absolute = file.toAbsolutePath();
    Path real = Objects.requireNonNull(absolute.getRoot());
    for (Path name : absolute) {
      real = real.resolve(name).normalize();
      if (links > 0 && Files.isSymbolicLink(real)) {
        try {
          real = resolve(real.resolveSibling(Files.readSymbolicLink(real)), links - 1);
        } catch (IOException e) {
          throw new UncheckedIOException(e);
        }
      }
    }
    return real;
  }
}
