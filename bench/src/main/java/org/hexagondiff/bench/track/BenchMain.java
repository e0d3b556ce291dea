package org.hexagondiff.bench.track;

import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The entry point of {@code bench/run}. */
@Command(
    name = "bench/run",
    scope = ScopeType.INHERIT,
    mixinStandardHelpOptions = true,
    subcommands = {RecordCommand.class, CompareCommand.class})
public final class BenchMain {
  static final int SLOWER = 1;
  static final int FAILED = 2;
  static final int UNDECIDED = 3;

  private BenchMain() {}

  public static void main(String[] args) {
    System.exit(commandLine().execute(args));
  }

  static CommandLine commandLine() {
    return new CommandLine(new BenchMain())
        .setExecutionExceptionHandler(
            (failure, command, parsed) -> {
              String message = failure.getMessage();
              boolean ours = failure instanceof Failure;
              command.getErr().println("error: " + (ours ? message : failure));
              return FAILED;
            });
  }
}
