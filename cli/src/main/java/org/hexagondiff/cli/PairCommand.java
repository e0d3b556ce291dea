package org.hexagondiff.cli;

import java.io.IOException;
import java.util.Optional;
import org.hexagondiff.Norm;
import org.hexagondiff.ask.Job;
import org.hexagondiff.ask.ModelFlags;
import org.hexagondiff.cli.shell.Arguments;
import org.hexagondiff.cli.shell.ExitCode;
import org.hexagondiff.cli.shell.SharedOptions;
import org.hexagondiff.cli.shell.Subcommand;
import org.hexagondiff.cli.shell.Terminal;
import org.hexagondiff.report.Models;
import org.hexagondiff.report.reply.JsonPrinter;
import org.hexagondiff.report.reply.Printer;
import org.hexagondiff.report.reply.Reply;
import org.hexagondiff.report.reply.TextPrinter;
import picocli.CommandLine.Model.CommandSpec;

/** What the commands on two models and a region share: load, run the job, and print its reply. */
abstract class PairCommand implements Subcommand {
  abstract Job job(Arguments arguments, Terminal terminal);

  static void declareModels(CommandSpec spec) {
    Arguments.addFile(spec, "FIRST", true, "The first ONNX model.");
    Arguments.addFile(spec, "SECOND", true, "The second ONNX model.");
  }

  static void declareRegion(CommandSpec spec) {
    Arguments.addFile(spec, "SPEC", false, "The region as VNN-LIB, unless --ranges or --around.");
    Arguments.addPath(spec, "--ranges", "FILE.csv", "The region as each input's low and high.");
    declareAround(spec);
  }

  static void declareAround(CommandSpec spec) {
    Arguments.addPath(
        spec, "--around", "SAMPLES", "Ask about each sample of a .npy, .npz or CSV file.");
    Arguments.addValue(spec, "--radius", "R", "Each input moves by itself, by up to R.");
    Arguments.addValue(spec, "--shift", "S", "All inputs move together, by up to S.");
    Arguments.addValue(
        spec, "--scale", "G", "All inputs are multiplied by one factor from 1 - G to 1 + G.");
    Arguments.addPath(
        spec, "--along", "FILE", "Add each row of FILE times its own factor in [-1, 1].");
    Arguments.addFlag(spec, "--between", "Move from each sample to the next.");
    Arguments.addPath(spec, "--radii", "FILE", "Each input moves by its own radius.");
    Arguments.addValue(spec, "--clip", "LO,HI", "Last, keep every input within these limits.");
  }

  static void declareRest(CommandSpec spec) {
    Arguments.addFlag(spec, "--json", "Print one JSON object.");
    Arguments.addPath(spec, "--report", "FILE.html", "Also write a self-contained page.");
    SharedOptions.declare(spec);
    ModelArguments.declareSecondOutput(spec);
  }

  static void declareNorm(CommandSpec spec) {
    Arguments.addChoice(
        spec, "--norm", Norm.values(), "How the outputs' distance is measured. Default: linf.");
  }

  @Override
  public final int run(Arguments arguments, Terminal terminal) throws IOException {
    ModelArguments.requireOrder(arguments, "FIRST.onnx SECOND.onnx SPEC.vnnlib");
    Job job = job(arguments, terminal);
    Optional<ReportFile> report = ReportFile.of(arguments);
    Models models = ModelFlags.prepare(arguments, terminal);
    if (terminal.isVerbose()) {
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
