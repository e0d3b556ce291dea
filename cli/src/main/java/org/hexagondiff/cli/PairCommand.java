package org.hexagondiff.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.app.ask.DiffJob;
import org.hexagondiff.app.ask.Job;
import org.hexagondiff.app.ask.ModelFlags;
import org.hexagondiff.app.ask.OutputGuard;
import org.hexagondiff.app.files.TextFiles;
import org.hexagondiff.app.report.Models;
import org.hexagondiff.app.report.reply.JsonPrinter;
import org.hexagondiff.app.report.reply.Printer;
import org.hexagondiff.app.report.reply.Reply;
import org.hexagondiff.app.report.reply.TextPrinter;
import org.hexagondiff.cli.shell.Arguments;
import org.hexagondiff.cli.shell.ExitCode;
import org.hexagondiff.cli.shell.Subcommand;
import org.hexagondiff.cli.shell.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;

/** A command on two models: load, run the job, and print its reply. */
final class PairCommand implements Subcommand {
  private final String command;
  private final String remark;
  private final String exitCodes;

  /** The remark and the codes other than those of errors end the help. */
  PairCommand(String command, String remark, String exitCodes) {
    this.command = command;
    this.remark = remark;
    this.exitCodes = exitCodes;
  }

  @Override
  public void declare(CommandSpec spec) {
    spec.usageMessage()
        .footer(
            "%n" + remark,
            "Exit codes: " + exitCodes + "; 2 bad usage or input, 4 internal error.");
    Arguments.addFlag(spec, "--json", "Print one JSON object.");
    Arguments.addPath(spec, "--report", "FILE.html", "Also write a self-contained page.");
  }

  @Override
  public int run(Arguments arguments, Terminal terminal) throws IOException {
    arguments.requireOrder("FIRST.onnx SECOND.onnx SPEC.vnnlib");
    Job job = command.equals("diff") ? null : Job.of(command, arguments, terminal);
    Optional<Path> report = arguments.path("--report");
    if (report.isPresent()) {
      requireWritable(new OutputGuard().reads(arguments).writes("--report", report.get()));
    }
    Reply reply;
    if (arguments.has("--json")) {
      try (JsonPrinter printer = new JsonPrinter(terminal.out())) {
        reply = print(job, arguments, terminal, printer);
      }
    } else {
      reply = print(job, arguments, terminal, new TextPrinter(terminal.out()));
    }
    if (report.isPresent()) {
      terminal.out().flush();
      TextFiles.write(report.get(), reply.html());
    }
    return ExitCode.of(reply.answer().kind());
  }

  /** Refuses a path that cannot work now, rather than after a long search. */
  private static void requireWritable(Path report) {
    Path folder = Objects.requireNonNull(report.toAbsolutePath().getParent());
    if (!Files.isDirectory(folder)) {
      throw new InvalidInputException(report + ": the report's folder does not exist");
    }
    if (!Files.exists(report) && !Files.isWritable(folder)) {
      throw new InvalidInputException(report + ": permission denied");
    }
  }

  /** There is no job for diff, which reads the models in its own way. */
  private static Reply print(
      @Nullable Job job, Arguments arguments, Terminal terminal, Printer printer) {
    Reply reply =
        job == null ? DiffJob.run(arguments, terminal) : run(job, arguments, terminal, printer);
    printer.reply(reply);
    return reply;
  }

  private static Reply run(Job job, Arguments arguments, Terminal terminal, Printer printer) {
    Models models = ModelFlags.prepare(arguments, terminal.cancellation());
    if (terminal.isVerbose()) {
      // The matching is left to the search, which may cut it short or not need it.
      terminal.detailOnceKnown(
          () -> models.pair().isMatched() ? models.describeMatching() : List.of());
    }
    Reply reply = job.run(models, printer);
    terminal.printKnownDetails();
    return reply;
  }
}
