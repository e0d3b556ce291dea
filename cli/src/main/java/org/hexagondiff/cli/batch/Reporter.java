package org.hexagondiff.cli.batch;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.cli.shell.Arguments;
import org.hexagondiff.cli.shell.ExitCode;
import org.hexagondiff.cli.shell.Terminal;
import picocli.CommandLine.Model.CommandSpec;

/** How {@code batch} and {@code merge} report rows: in words, as JUnit XML and as an exit code. */
final class Reporter {
  private final Terminal terminal;
  private final Optional<Path> junit;
  private final boolean failOnUnknown;

  /** Refuses a JUnit file that would replace one of the command's {@code otherFiles}. */
  Reporter(Arguments arguments, Terminal terminal, List<Path> otherFiles) throws IOException {
    this.terminal = terminal;
    this.junit = arguments.path("--junit");
    this.failOnUnknown = arguments.has("--fail-on-unknown");
    if (junit.isPresent()) {
      prepare(junit.get(), otherFiles);
    }
  }

  static void declare(CommandSpec spec) {
    Arguments.addPath(spec, "--junit", "FILE", "Also write the rows as JUnit XML.");
    Arguments.addFlag(spec, "--fail-on-unknown", "Count an unknown verdict as a failure.");
  }

  /** Prints a row if it makes the command fail, and any row with {@code -v}. */
  void announce(Row row) {
    if (row.outcome() == Outcome.ERROR) {
      terminal.error(row.id() + ": " + row.message());
    } else if (row.contradicts() || (failOnUnknown && row.outcome() == Outcome.UNKNOWN)) {
      terminal.error(row.id() + ": " + row.describe());
    } else if (terminal.isVerbose()) {
      terminal.detail(row.id() + " (" + row.cell("seconds") + " s): " + row.describe());
    }
  }

  /**
   * Prints the summary, writes the JUnit file and returns the exit code.
   *
   * @param source the file that the test suite is named after
   * @param missing the instances that should have a row and have none
   */
  int conclude(Path source, List<Row> rows, List<Instance> missing) throws IOException {
    Tally tally = new Tally(rows);
    terminal.out().println(tally.summary());
    if (junit.isPresent()) {
      // A report of the finished rows alone would look like a run that passed.
      List<Row> cases = new ArrayList<>(rows);
      for (Instance instance : missing) {
        cases.add(Row.error(instance, "not run"));
      }
      new JunitReport(String.valueOf(source.getFileName()), failOnUnknown)
          .write(junit.get(), cases);
    }
    if (!missing.isEmpty()) {
      return ExitCode.UNKNOWN;
    }
    if (tally.count(Outcome.ERROR) > 0) {
      return ExitCode.BAD_INPUT;
    }
    if (tally.contradictions() > 0) {
      return ExitCode.DIFFERENT;
    }
    return failOnUnknown && tally.count(Outcome.UNKNOWN) > 0 ? ExitCode.UNKNOWN : ExitCode.OK;
  }

  private static void prepare(Path junit, List<Path> otherFiles) throws IOException {
    if (Files.isDirectory(junit)) {
      throw new InvalidInputException(junit + ": --junit needs a file, not a folder");
    }
    for (Path other : otherFiles) {
      boolean same =
          (Files.exists(junit) && Files.exists(other))
              ? Files.isSameFile(junit, other)
              : junit.toAbsolutePath().normalize().equals(other.toAbsolutePath().normalize());
      if (same) {
        throw new InvalidInputException("--junit would overwrite " + other);
      }
    }
    Folders.createParent(junit);
  }
}
