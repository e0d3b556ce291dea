package org.hexagondiff.cli.batch;

import java.io.IOException;
import org.hexagondiff.app.batch.JoinedVerdict;
import org.hexagondiff.app.batch.PartResults;
import org.hexagondiff.app.report.json.Json;
import org.hexagondiff.cli.shell.Arguments;
import org.hexagondiff.cli.shell.ExitCode;
import org.hexagondiff.cli.shell.Subcommand;
import org.hexagondiff.cli.shell.Terminal;
import picocli.CommandLine.Model.CommandSpec;

/** {@code join}: gives the verdict on a question that was split, from its parts' results. */
public final class JoinCommand implements Subcommand {
  @Override
  public void declare(CommandSpec spec) {
    Arguments.addFile(spec, "DIR", true, "The folder that split has written.");
    Arguments.addFiles(spec, "RESULTS.csv", "The results of its batch, or of all the shards.");
    Arguments.addFlag(spec, "--json", "Print one JSON object.");
    spec.usageMessage().footer("%nExit codes: those of check.");
  }

  @Override
  public int run(Arguments arguments, Terminal terminal) throws IOException {
    JoinedVerdict joined = new PartResults(arguments.file(0), arguments.files(1), terminal).join();
    if (arguments.has("--json")) {
      try (Json json = new Json(terminal.out())) {
        joined.write(json);
      }
    } else {
      joined.print(terminal.out());
    }
    return ExitCode.of(joined.verdict());
  }
}
