package org.hexagondiff.cli;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.Arrays;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.app.ask.Failures;
import org.hexagondiff.app.report.Release;
import org.hexagondiff.cli.shell.Arguments;
import org.hexagondiff.cli.shell.ExitCode;
import org.hexagondiff.cli.shell.Subcommand;
import org.hexagondiff.cli.shell.Terminal;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point: picks the subcommand, and turns every way of ending into an exit code. */
public final class Main {

  static final String COMMAND = "hexagondiff";

  private Main() {}

  /** Runs a command line and exits. */
  public static void main(String[] args) throws IOException {
    // Otherwise picocli looks for Groovy, and for converters that no option uses by reflection.
    System.setProperty("picocli.disable.closures", "true");
    System.setProperty("picocli.converters.excludes", ".*");
    Terminal terminal = Terminal.system();
    Shutdown shutdown = Shutdown.install(terminal);
    String examples = System.getProperty(Training.PROPERTY);
    shutdown.exit(examples == null ? run(terminal, args) : Training.run(Path.of(examples)));
  }

  /** Runs a command line and returns its exit code. */
  public static int run(Terminal terminal, String... args) {
    try {
      int code = dispatch(terminal, args);
      if (terminal.out().checkError()) {
        throw new IOException(
            "cannot write to standard output: the disk is full or the pipe closed");
      }
      return code;
    } catch (IOException | RuntimeException | Error failure) {
      terminal.out().flush();
      terminal.error(Failures.describe(failure));
      int code = ExitCode.of(failure);
      if (code == ExitCode.INTERNAL_ERROR && terminal.isVerbose()) {
        failure.printStackTrace(terminal.err());
      }
      return code;
    }
  }

  private static int dispatch(Terminal terminal, String[] args) throws IOException {
    if (args.length == 0) {
      terminal.err().print(usage(Command.tree()));
      return ExitCode.BAD_INPUT;
    }
    Command verb = Command.named(args[0]);
    if (verb != null) {
      return run(verb, terminal, Arrays.copyOfRange(args, 1, args.length));
    }
    switch (args[0]) {
      case "--name" -> terminal.out().println(Release.NAME);
      case "--version" -> terminal.out().println(Release.VERSION);
      case "-h", "--help", "help" -> terminal.out().print(usage(Command.tree()));
      default ->
          throw new InvalidInputException(
              "'" + args[0] + "' is not a command (see " + COMMAND + " --help)");
    }
    return ExitCode.OK;
  }

  private static int run(Command verb, Terminal terminal, String[] args) throws IOException {
    Subcommand command = verb.create();
    ParseResult parsed = parse(verb, command, args);
    if (parsed.isUsageHelpRequested()) {
      terminal.out().print(usage(whole(verb, command)));
      return ExitCode.OK;
    }
    Arguments arguments = new Arguments(parsed);
    terminal.setVerbose(arguments.has("--verbose"));
    return command.run(arguments, terminal);
  }

  /** Declaring options is slow, so those that the line does not name wait for a mistake. */
  private static ParseResult parse(Command verb, Subcommand command, String[] args) {
    try {
      return new CommandLine(verb.spec(command, String.join(" ", args))).parseArgs(args);
    } catch (ParameterException mistake) {
      CommandSpec spec = whole(verb, command);
      try {
        return new CommandLine(spec).parseArgs(args);
      } catch (ParameterException e) {
        throw new InvalidInputException(e.getMessage() + " (" + advice(e, spec) + ")", e);
      }
    }
  }

  private static CommandSpec whole(Command verb, Subcommand command) {
    return verb.spec(command, null).name(COMMAND + " " + verb.word);
  }

  private static String advice(ParameterException mistake, CommandSpec spec) {
    return mistake instanceof UnmatchedArgumentException unmatched
            && unmatched.isUnknownOption()
            && !unmatched.getSuggestions().isEmpty()
        ? "did you mean " + String.join(" or ", unmatched.getSuggestions()) + "?"
        : "see " + spec.name() + " --help";
  }

  private static String usage(CommandSpec spec) {
    StringWriter text = new StringWriter();
    new CommandLine(spec).usage(new PrintWriter(text), CommandLine.Help.Ansi.OFF);
    return text.toString();
  }
}
