package org.hexagondiff.cli;

import java.io.IOException;
import java.util.Optional;
import org.hexagondiff.app.ask.Job;
import org.hexagondiff.app.ask.ModelFlags;
import org.hexagondiff.app.report.Models;
import org.hexagondiff.app.report.reply.JsonPrinter;
import org.hexagondiff.app.report.reply.Printer;
import org.hexagondiff.app.report.reply.Reply;
import org.hexagondiff.app.report.reply.TextPrinter;
import org.hexagondiff.cli.shell.Arguments;
import org.hexagondiff.cli.shell.ExitCode;
import org.hexagondiff.cli.shell.QuestionOptions;
import org.hexagondiff.cli.shell.SharedOptions;
import org.hexagondiff.cli.shell.Subcommand;
import org.hexagondiff.cli.shell.Terminal;
import picocli.CommandLine.Model.CommandSpec;

/** What the commands on two models and a region share: load, run the job, and print its reply. */
abstract class PairCommand implements Subcommand {
  abstract Job job(Arguments arguments, Terminal terminal);

  static void declareRest(CommandSpec spec) {
    Arguments.addFlag(spec, "--json", "Print one JSON object.");
    Arguments.addPath(spec, "--report", "FILE.html", "Also write a self-contained page.");
    SharedOptions.declare(spec);
    QuestionOptions.declareSecondOutput(spec);
  }

  @Override
  public final int run(Arguments arguments, Terminal terminal) throws IOException {
    ModelArguments.requireOrder(arguments, "FIRST.onnx SECOND.onnx SPEC.vnnlib");
    Job job = job(arguments, terminal);
    Optional<ReportFile> report = ReportFile.of(arguments);
    Models models = ModelFlags.prepare(arguments, terminal);
    // Under a time limit the matching is left to the search, which can cut it short.
    boolean limited = arguments.has("--timeout");
    if (terminal.isVerbose() && !limited) {
      models.describeMatching().forEach(terminal::detail);
    }

    Reply reply;
    if (arguments.has("--json")) {
      try (JsonPrinter printer = new JsonPrinter(terminal.out())) {
        reply = print(job, models, printer);
      }
    } else {
      reply = print(job, models, new TextPrinter(terminal.out()));
    }
    if (terminal.isVerbose() && limited && models.pair().isMatched()) {
      models.describeMatching().forEach(terminal::detail);
    }
    if (report.isPresent()) {
      terminal.out().flush();
      report.get().write(reply.html());
    }
    return ExitCode.of(reply.answer());
  }

  private static Reply print(Job job, Models models, Printer printer) {
    Reply reply = job.run(models, printer);
    printer.reply(reply);
    return reply;
  }
}
