package org.hexagondiff.cli;

import org.hexagondiff.cli.shell.Arguments;
import org.hexagondiff.cli.shell.ExitCode;
import org.hexagondiff.cli.shell.Subcommand;
import org.hexagondiff.cli.shell.Terminal;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;

/** {@code completion}: prints the shell script that completes commands, options and files. */
final class CompletionCommand implements Subcommand {
  @Override
  public void declare(CommandSpec spec) {
    spec.usageMessage().footer("%nUse it with: source <(hexagondiff completion)");
  }

  @Override
  public int run(Arguments arguments, Terminal terminal) {
    terminal.out().print(AutoComplete.bash(Main.COMMAND, new CommandLine(Command.tree())));
    return ExitCode.OK;
  }
}
