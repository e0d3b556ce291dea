package org.hexagondiff.cli.batch;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.hexagondiff.app.ask.OutputGuard;
import org.hexagondiff.app.batch.BatchLog;
import org.hexagondiff.app.batch.Coverage;
import org.hexagondiff.app.batch.results.JunitReport;
import org.hexagondiff.app.batch.results.ResultRow;
import org.hexagondiff.app.batch.results.RowCounts;
import org.hexagondiff.app.batch.results.RowVerdict;
import org.hexagondiff.app.files.TextFiles;
import org.hexagondiff.cli.shell.Arguments;
import org.hexagondiff.cli.shell.ExitCode;
import org.hexagondiff.cli.shell.Terminal;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** How {@code batch} and {@code merge} report rows: in words, as JUnit XML and as an exit code. */
final class Reporter implements BatchLog {
  private final Terminal terminal;
  private final Optional<Path> junit;
  private final boolean failOnUnknown;
  private boolean crashed;

  /** Takes {@code --out} and {@code --junit} past a guard that knows the inputs. */
  Reporter(Arguments arguments, Terminal terminal, OutputGuard guard) {
    this.terminal = terminal;
    this.junit = arguments.path("--junit");
    this.failOnUnknown = arguments.has("--fail-on-unknown");
    guard.writes("--out", arguments.path("--out").orElseThrow());
    if (junit.isPresent()) {
      TextFiles.createFolder(guard.writes("--junit", junit.get()).getParent());
    }
  }

  static void declare(CommandSpec spec) {
    spec.addOption(
        OptionSpec.builder("--out")
            .required(true)
            .type(File.class)
            .paramLabel("RESULTS.csv")
            .description("Write the results here. An existing file is never overwritten.")
            .build());
    Arguments.addPath(spec, "--junit", "FILE", "Also write the rows as JUnit XML.");
    Arguments.addFlag(spec, "--fail-on-unknown", "Count an unknown verdict as a failure.");
  }

  /**
   * Prints a row if it makes the command fail or its premise is never met, and any row with {@code
   * -v}.
   */
  @Override
  public void finished(ResultRow row) {
    if (row.verdict() == RowVerdict.ERROR) {
      terminal.error(row.id() + ": " + row.message());
    } else if (row.contradicts() || (failOnUnknown && row.verdict() == RowVerdict.UNKNOWN)) {
      terminal.error(row.id() + ": " + row.describe());
    } else if (row.cell("vacuous").equalsIgnoreCase("true")) {
      terminal.warning(row.id() + ": " + row.describe());
    } else if (terminal.isVerbose()) {
      terminal.detail(row.id() + " (" + row.cell("seconds") + " s): " + row.describe());
    }
  }

  @Override
  public void crashed(Throwable failure) {
    crashed = true;
    if (terminal.isVerbose()) {
      failure.printStackTrace(terminal.err());
    }
  }

  @Override
  public void progress(String status) {
    terminal.progress().show(status);
  }

  /** Prints the summary, writes a JUnit suite named after the source, and returns the exit code. */
  int conclude(Path source, Coverage coverage) throws IOException {
    RowCounts counts = new RowCounts(coverage.rows());
    terminal.out().println(counts.summary());
    if (junit.isPresent()) {
      new JunitReport(String.valueOf(source.getFileName()), failOnUnknown)
          .write(junit.get(), coverage.rows(), coverage.missing());
    }
    if (crashed) {
      return ExitCode.INTERNAL_ERROR;
    }
    if (!coverage.missing().isEmpty()) {
      return ExitCode.UNKNOWN;
    }
    if (counts.count(RowVerdict.ERROR) > 0) {
      return ExitCode.BAD_INPUT;
    }
    if (counts.contradictions() > 0) {
      return ExitCode.DIFFERENT;
    }
    return failOnUnknown && counts.count(RowVerdict.UNKNOWN) > 0 ? ExitCode.UNKNOWN : ExitCode.OK;
  }
}
