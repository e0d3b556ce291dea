package org.hexagondiff.cli.batch;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.Options;
import org.hexagondiff.RegionResult;
import org.hexagondiff.Result;
import org.hexagondiff.Verdict;
import org.hexagondiff.app.ask.Option;
import org.hexagondiff.app.ask.Posed;
import org.hexagondiff.app.ask.SearchFlags;
import org.hexagondiff.app.batch.SplitFolder;
import org.hexagondiff.app.report.Numbers;
import org.hexagondiff.app.report.json.Json;
import org.hexagondiff.app.report.reply.SearchReply;
import org.hexagondiff.cli.shell.Arguments;
import org.hexagondiff.cli.shell.ExitCode;
import org.hexagondiff.cli.shell.Subcommand;
import org.hexagondiff.cli.shell.Terminal;
import picocli.CommandLine.Model.CommandSpec;

/** {@code split}: cuts one question, or one of its parts, into parts that a batch runs. */
public final class SplitCommand implements Subcommand {
  @Override
  public void declare(CommandSpec spec) {
    Arguments.addFile(spec, "FIRST", true, "The first model; with --part, the parts' folder.");
    Arguments.addFile(spec, "SECOND", false, "The second model.");
    Arguments.addValue(spec, "--parts", "N", "Make N parts of similar difficulty.");
    Arguments.addPath(spec, "--out", "DIR", "Write DIR/instances.csv and a file for each part.");
    Arguments.addValue(spec, "--part", "ID", "Split this part again, in its own folder.");
    Arguments.addFlag(spec, "--json", "Print one JSON object.");
    spec.usageMessage().footer("%nExit codes: 0 if parts are written; otherwise those of check.");
  }

  @Override
  public int run(Arguments arguments, Terminal terminal) throws IOException {
    boolean again = arguments.has("--part");
    requireUsage(arguments, again);
    int parts = (int) Math.min(arguments.count("--parts", 1), Integer.MAX_VALUE);
    Path folder = again ? arguments.file(0) : arguments.path("--out").orElseThrow();
    SplitFolder split = new SplitFolder(folder, terminal);
    SplitFolder.Written written =
        again
            ? split.splitAgain(arguments.text("--part").orElseThrow(), arguments, parts)
            : split.split(arguments, parts);
    Result result = written.result();
    if (arguments.has("--json")) {
      try (Json json = new Json(terminal.out())) {
        json.result(result);
        json.generator().writeNumberField("parts", written.parts());
      }
    } else if (written.parts() > 0) {
      terminal
          .out()
          .println(
              ("wrote "
                      + Numbers.count(written.parts(), "part", "parts")
                      + " to "
                      + SplitFolder.listOf(folder))
                  + (", after " + Numbers.seconds(result.seconds())));
    } else {
      Options parting =
          Posed.forParting(
              Options.defaults().withCancellation(terminal.cancellation()),
              SearchFlags.timeout(arguments),
              result.seconds());
      new SearchReply(
              written.problem(),
              new RegionResult(Optional.empty(), result, List.of()),
              Optional.empty(),
              new SearchReply.Leftover(parting, parting))
          .print(terminal.out());
      String cause =
          result.verdict() == Verdict.UNKNOWN
              ? "nothing is left to split"
              : "the question is decided";
      terminal
          .out()
          .println(
              "no parts are written: "
                  + (terminal.cancellation().isCancelled() ? "interrupted" : cause));
    }
    return written.parts() > 0 ? ExitCode.OK : ExitCode.of(result.verdict());
  }

  private static void requireUsage(Arguments arguments, boolean again) {
    if (!arguments.has("--parts")) {
      throw new InvalidInputException("give --parts N");
    }
    if (!again && !(arguments.hasFile(1) && arguments.has("--out"))) {
      throw new InvalidInputException(
          "give FIRST SECOND, a region and --out DIR, or else DIR --part ID");
    }
    boolean asks = arguments.has("--out");
    for (Option option : Option.of("split")) {
      asks |=
          option.scope != Option.Scope.SEARCH
              && option.scope != Option.Scope.LIMITS
              && arguments.has(option.flag);
    }
    if (again && asks) {
      throw new InvalidInputException(
          "with --part, the folder says what is asked: give only DIR, --parts and limits");
    }
  }
}
