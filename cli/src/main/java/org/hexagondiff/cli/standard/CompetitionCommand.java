package org.hexagondiff.cli.standard;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.app.ask.Failures;
import org.hexagondiff.app.ask.OutputGuard;
import org.hexagondiff.app.ask.SearchFlags;
import org.hexagondiff.app.report.Numbers;
import org.hexagondiff.app.standard.CompetitionFields;
import org.hexagondiff.app.standard.OfferedQuery;
import org.hexagondiff.cli.shell.Arguments;
import org.hexagondiff.cli.shell.ExitCode;
import org.hexagondiff.cli.shell.Subcommand;
import org.hexagondiff.cli.shell.Terminal;
import picocli.CommandLine.Model.CommandSpec;

/** {@code vnncomp}: answers one instance of the competition, or a list, in its result format. */
public final class CompetitionCommand implements Subcommand {
  /** The competition's clock also runs while the JVM starts and exits. */
  private static final Duration RESERVE = Duration.ofSeconds(1);

  @Override
  public void declare(CommandSpec spec) {
    Arguments.addFile(spec, "FILE", true, "A query with --onnx, or an instances.csv with --out.");
    Arguments.addValue(
        spec, "--onnx", "MODELS", "A model, or a list: [('f', 'a.onnx'), ('g', 'b.onnx')].");
    Arguments.addPath(spec, "--out", "DIR", "Write the result of row N to DIR/N.txt.");
  }

  @Override
  public int run(Arguments arguments, Terminal terminal) throws IOException {
    if (arguments.has("--onnx") == arguments.has("--out")) {
      throw new InvalidInputException("give --onnx for one query, or --out for an instance list");
    }
    if (arguments.has("--out")) {
      return runList(arguments, terminal);
    }
    OfferedQuery instance =
        CompetitionFields.instance(
            arguments.text("--onnx").orElseThrow(), arguments.file(0), Path.of(""));
    Optional<Duration> limit = SearchFlags.timeout(arguments).map(CompetitionCommand::usable);
    String text = instance.answer(limit, arguments, terminal).competitionText();
    terminal.out().print(text);
    return ExitCode.OK;
  }

  private static Duration usable(Duration limit) {
    Duration quarter = limit.dividedBy(4);
    return limit.minus(quarter.compareTo(RESERVE) < 0 ? quarter : RESERVE);
  }

  private static int runList(Arguments arguments, Terminal terminal) throws IOException {
    Path list = arguments.file(0);
    List<CompetitionFields.Row> rows = CompetitionFields.read(list);
    Optional<Duration> override = SearchFlags.timeout(arguments);
    Path folder = Files.createDirectories(arguments.path("--out").orElseThrow());
    // No result replaces a file, so the guard need not know the rows' inputs.
    OutputGuard guard = new OutputGuard();
    for (int n = 1; n <= rows.size(); n++) {
      if (Files.exists(guard.writes("--out", resultFile(folder, n)))) {
        throw new FileAlreadyExistsException(resultFile(folder, n).toString());
      }
    }
    int code = ExitCode.OK;
    for (int n = 1; n <= rows.size(); n++) {
      CompetitionFields.Row row = rows.get(n - 1);
      long start = System.nanoTime();
      String text;
      try {
        text =
            CompetitionFields.instance(row.onnx(), Path.of(row.vnnlib()), list.resolveSibling(""))
                .answer(Optional.of(override.orElse(row.timeout())), arguments, terminal)
                .competitionText();
      } catch (IOException | RuntimeException | OutOfMemoryError failure) {
        terminal.error("row " + n + ": " + Failures.describe(failure));
        code = Math.max(code, ExitCode.of(failure));
        text = "error\n";
      }
      if (terminal.cancellation().isCancelled()) {
        return ExitCode.UNKNOWN;
      }
      Files.writeString(resultFile(folder, n), text);
      String took = Numbers.seconds((System.nanoTime() - start) / 1e9);
      terminal.out().println(n + "\t" + text.substring(0, text.indexOf('\n')) + "\t" + took);
      terminal.out().flush();
    }
    return code;
  }

  private static Path resultFile(Path folder, int row) {
    return folder.resolve(row + ".txt");
  }
}
