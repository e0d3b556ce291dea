package org.hexagondiff.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import org.hexagondiff.Arithmetic;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.NetworkPair;
import org.hexagondiff.Norm;
import org.hexagondiff.Options;
import org.hexagondiff.Region;
import org.hexagondiff.Result;
import org.hexagondiff.Samples;
import org.hexagondiff.Specification;
import org.hexagondiff.cli.report.History;
import org.hexagondiff.cli.shell.Arguments;
import org.hexagondiff.cli.shell.SharedOptions;
import org.hexagondiff.cli.shell.Terminal;
import org.hexagondiff.report.json.Json;
import picocli.CommandLine.Model.CommandSpec;

/** The steps that {@code check} and {@code bound} share: read the files, ask, and answer. */
final class PairCommand {
  private static final int SPEC = 2;

  private final Arguments arguments;
  private final Terminal terminal;
  private final Options options;
  private final Optional<Around> around;
  private final Optional<ReportFile> report;

  static void declare(CommandSpec spec) {
    Arguments.addFile(spec, "FIRST", true, "The first ONNX model.");
    Arguments.addFile(spec, "SECOND", true, "The second ONNX model.");
    Arguments.addFile(spec, "SPEC", false, "The VNN-LIB file with the region, unless --around.");
    Around.declare(spec);
    Arguments.addFlag(spec, "--json", "Print one JSON object.");
    Arguments.addPath(spec, "--report", "FILE.html", "Also write a self-contained page.");
    SharedOptions.declare(spec);
    Models.declareSecondOutput(spec);
  }

  static void declareNorm(CommandSpec spec) {
    Arguments.addChoice(
        spec, "--norm", Norm.values(), "How the outputs' distance is measured. Default: linf.");
  }

  static Norm norm(Arguments arguments) {
    return arguments.choice("--norm", Norm.values(), Norm.LINF);
  }

  /** Checks all that can be checked without reading a file. */
  PairCommand(Arguments arguments, Terminal terminal, Options options) throws IOException {
    this.arguments = arguments;
    this.terminal = terminal;
    this.options = options;
    Models.requireOrder(arguments, "FIRST.onnx SECOND.onnx SPEC.vnnlib");
    around = Around.of(arguments);
    if (around.isPresent() == arguments.hasFile(SPEC)) {
      throw new InvalidInputException(
          around.isPresent()
              ? "give a VNN-LIB file or --around, not both"
              : "no region: give a VNN-LIB file, or --around SAMPLES --radius R");
    }
    report = ReportFile.of(arguments);
  }

  /** Asks about the VNN-LIB file's region, or about each sample's box. */
  int ask(Asked question) throws IOException {
    Models models = Models.load(arguments);
    if (around.isPresent()) {
      return askAround(question, models, around.get());
    }
    Path file = arguments.file(SPEC);
    Specification specification = Specification.read(file);
    Region region = specification.region();
    Setting setting = prepare(models, Optional.of(question), SharedOptions.arithmetic(arguments));
    if (region.inputSize() != models.first().inputSize()) {
      throw new InvalidInputException(
          (file + " has " + region.inputSize() + " inputs, but ")
              + (models.firstFile() + " has " + models.first().inputSize()));
    }
    if (specification.assertsMoreThanRegion()) {
      terminal.note(file + ": only the input region is used; the output assertions are left aside");
    }
    History history = new History(terminal.progress());
    Result result = question.ask(setting.pair(), region, options.withListener(history));
    return finish(setting, new Run(Optional.of(region), result, question.answer(result), history));
  }

  /** Asks the query that the VNN-LIB file states. */
  int askAsWritten() throws IOException {
    if (around.isPresent()) {
      throw new InvalidInputException("no property: give --epsilon E or --top-1");
    }
    Models models = Models.load(arguments);
    Path file = arguments.file(SPEC);
    Specification specification = Specification.read(file);
    boolean onlyRegion =
        !specification.assertsMoreThanRegion() && specification.warnings().isEmpty();
    if (specification.networkCount() != 2 || onlyRegion) {
      throw new InvalidInputException(
          file + " states no property of two networks: give --epsilon E or --top-1");
    }
    for (String warning : specification.warnings()) {
      terminal.warning(warning);
    }
    Arithmetic arithmetic =
        specification.arithmetic() == Arithmetic.FLOAT32
            ? Arithmetic.FLOAT32
            : SharedOptions.arithmetic(arguments);
    Setting setting = prepare(models, Optional.empty(), arithmetic);
    History history = new History(terminal.progress());
    Result result = setting.pair().verify(specification, options.withListener(history));
    return finish(
        setting, new Run(regionOf(specification), result, Answer.toQuery(result), history));
  }

  /** A query can be answered even if it allows no input, or inputs that do not form boxes. */
  private static Optional<Region> regionOf(Specification specification) {
    try {
      return Optional.of(specification.region());
    } catch (InvalidInputException notBoxes) {
      return Optional.empty();
    }
  }

  private int askAround(Asked question, Models models, Around around) throws IOException {
    Setting setting = prepare(models, Optional.of(question), SharedOptions.arithmetic(arguments));
    Samples samples = around.read(models.first(), terminal);
    SampleRuns runs = new SampleRuns(setting.pair(), question, samples, around.neighbourhood());
    int threads = SharedOptions.threads(arguments);
    SampleTally tally = new SampleTally(question, samples.count());
    try (SampleOutput output =
        arguments.has("--json")
            ? new SampleOutput.AsJson(terminal, setting)
            : new SampleOutput.AsText(terminal, setting)) {
      runs.runAll(options, threads, terminal, tally, output);
      output.summary(tally);
    }
    if (report.isPresent()) {
      terminal.out().flush();
      report.get().write(setting, around, tally);
    }
    return tally.answer().kind().exitCode;
  }

  private Setting prepare(Models models, Optional<Asked> question, Arithmetic arithmetic) {
    NetworkPair pair = models.prepare(terminal);
    if (arguments.has("--top-1") && models.first().outputSize() == 1) {
      terminal.warning("top-1 is vacuous for networks with one output; use --epsilon");
    }
    if (terminal.isVerbose()) {
      for (String line : Models.describe(pair.matching())) {
        terminal.detail(line);
      }
    }
    return new Setting(models, pair, question, arithmetic);
  }

  private int finish(Setting setting, Run run) throws IOException {
    if (arguments.has("--json")) {
      try (Json json = new Json(terminal.out())) {
        json.result(run.result());
        if (setting.asksHowFar() && run.result().worst().isPresent()) {
          json.witness("worst", run.result().worst().get());
        }
        setting.write(json);
      }
    } else {
      new ResultText(terminal.out(), setting).print(run);
    }
    if (report.isPresent()) {
      terminal.out().flush();
      report.get().write(setting, arguments.file(SPEC), run);
    }
    return run.answer().kind().exitCode;
  }
}
