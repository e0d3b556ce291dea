package org.hexagondiff.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.hexagondiff.Arithmetic;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.Matching;
import org.hexagondiff.Result;
import org.hexagondiff.cli.report.Report;
import org.hexagondiff.cli.shell.Arguments;
import org.hexagondiff.report.Numbers;

/** The option {@code --report}: says what goes on the page, and writes it. */
record ReportFile(Path file) {
  /** Refuses a path that cannot work now, rather than after a long search. */
  static Optional<ReportFile> of(Arguments arguments) throws IOException {
    if (!arguments.has("--report")) {
      return Optional.empty();
    }
    Path file = arguments.path("--report").orElseThrow();
    Path folder = file.toAbsolutePath().getParent();
    if (Files.isDirectory(file)) {
      throw new InvalidInputException(file + ": --report needs a file, and this is a folder");
    }
    if (folder == null || !Files.isDirectory(folder)) {
      throw new InvalidInputException(file + ": the report's folder does not exist");
    }
    if (!Files.isWritable(Files.exists(file) ? file : folder)) {
      throw new InvalidInputException(file + ": permission denied");
    }
    List<Path> inputs = new ArrayList<>(arguments.path("--around").stream().toList());
    for (int index = 0; arguments.hasFile(index); index++) {
      inputs.add(arguments.file(index));
    }
    for (Path input : inputs) {
      if (Files.exists(file) && Files.exists(input) && Files.isSameFile(file, input)) {
        throw new InvalidInputException(file + ": the report would overwrite an input");
      }
    }
    return Optional.of(new ReportFile(file));
  }

  void write(Setting setting, Path specification, Run run) throws IOException {
    Result result = run.result();
    String boxes =
        run.region().map(r -> ": " + Numbers.count(r.boxCount(), "box", "boxes")).orElse("");
    Report report = new Report(run.answer(), result.found(), result.bound(), setting.limit());
    describe(report, setting, specification + boxes);
    report.fact("Search", Setting.effort(result.subproblems(), result.seconds(), result.kernels()));
    report.run(setting.pair(), setting.models().first().inputShape(), setting.norm(), run);
    save(report);
  }

  void write(Setting setting, Around around, SampleTally tally) throws IOException {
    Report report = new Report(tally.answer(), tally.found(), tally.bound(), setting.limit());
    describe(report, setting, around.file() + ": " + around.description());
    report.fact("Search", Setting.effort(tally.subproblems(), tally.seconds(), tally.kernels()));
    report.samples(tally.rows());
    if (tally.worst().isPresent()) {
      Run run = tally.worst().get().run();
      report.worstSample(tally.worst().get().index(), run.answer());
      report.run(setting.pair(), setting.models().first().inputShape(), setting.norm(), run);
    }
    save(report);
  }

  private static void describe(Report report, Setting setting, String region) {
    Matching matching = setting.pair().matching();
    report.fact("First", setting.models().firstFile().toString());
    report.fact("Second", setting.models().secondFile().toString());
    report.fact("Region", region);
    report.fact(
        "Arithmetic",
        setting.arithmetic() == Arithmetic.REAL
            ? "real, with only the rounding that the models spell out"
            : "real, and float32 in any order of summation");
    report.fact(
        "Neurons",
        (matching.shared() + " shared, " + matching.paired() + " paired, ")
            + (matching.unpaired() + " unpaired"));
  }

  private void save(Report report) throws IOException {
    String page = report.html();
    try {
      Files.writeString(file, page);
    } catch (IOException e) {
      throw new IOException(file + ": cannot write the report: " + e.getMessage(), e);
    }
  }
}
