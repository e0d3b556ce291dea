package org.hexagondiff.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.app.ask.ModelFlags;
import org.hexagondiff.cli.shell.Arguments;

/** The option {@code --report}: the file that the page goes to. */
record ReportFile(Path file) {
  /** Refuses a path that cannot work now, rather than after a long search. */
  static Optional<ReportFile> of(Arguments arguments) throws IOException {
    if (!arguments.has("--report")) {
      return Optional.empty();
    }
    Path file = arguments.path("--report").orElseThrow();
    Path folder = file.toAbsolutePath().getParent();
    if (Files.isDirectory(file)) {
      throw new InvalidInputException(file + ": --report needs a file, and this is a folder");
    }
    if (folder == null || !Files.isDirectory(folder)) {
      throw new InvalidInputException(file + ": the report's folder does not exist");
    }
    if (!Files.isWritable(Files.exists(file) ? file : folder)) {
      throw new InvalidInputException(file + ": permission denied");
    }
    List<Path> inputs = new ArrayList<>();
    for (String flag : List.of("--around", "--along", "--radii", "--ranges")) {
      arguments.path(flag).ifPresent(inputs::add);
    }
    for (String fixed : ModelFlags.byInput(arguments, "--fix", "FILE").values()) {
      inputs.add(Path.of(fixed));
    }
    for (int index = 0; arguments.hasFile(index); index++) {
      inputs.add(arguments.file(index));
    }
    for (Path input : inputs) {
      if (Files.exists(file) && Files.exists(input) && Files.isSameFile(file, input)) {
        throw new InvalidInputException(file + ": the report would overwrite an input");
      }
    }
    return Optional.of(new ReportFile(file));
  }

  void write(String page) throws IOException {
    try {
      Files.writeString(file, page);
    } catch (IOException e) {
      throw new IOException(file + ": cannot write the report: " + e.getMessage(), e);
    }
  }
}
