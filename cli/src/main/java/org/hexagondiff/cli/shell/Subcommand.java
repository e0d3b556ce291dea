package org.hexagondiff.cli.shell;

import java.io.IOException;
import picocli.CommandLine.Model.CommandSpec;

/** One verb of the command line. To add one, implement this and list it in {@code Command}. */
public interface Subcommand {
  /** Adds, with the helpers in {@link Arguments}, what the table of options does not hold. */
  void declare(CommandSpec spec);

  /**
   * Does the work and returns an {@link ExitCode}. Failures are thrown, bad usage or input as
   * {@link org.hexagondiff.InvalidInputException}, and {@code Main} turns them into a line and a
   * code.
   */
  int run(Arguments arguments, Terminal terminal) throws IOException;
}
