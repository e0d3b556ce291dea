package org.hexagondiff.cli.standard;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.hexagondiff.app.ask.Option;
import org.hexagondiff.app.ask.OutputGuard;
import org.hexagondiff.app.ask.SearchFlags;
import org.hexagondiff.app.standard.Assignments;
import org.hexagondiff.app.standard.OfferedQuery;
import org.hexagondiff.app.standard.QueryAnswer;
import org.hexagondiff.cli.shell.Arguments;
import org.hexagondiff.cli.shell.ExitCode;
import org.hexagondiff.cli.shell.Subcommand;
import org.hexagondiff.cli.shell.Terminal;
import picocli.CommandLine.Model.CommandSpec;

/** {@code verify}: answers a query as the VNN-LIB standard asks a solver to. */
public final class VerifyCommand implements Subcommand {
  private static final String SERIALISE = "--serialise-assignments";

  @Override
  public void declare(CommandSpec spec) {
    Arguments.addFile(spec, "QUERY", true, "A VNN-LIB file, which asserts the violation.");
    Arguments.addValues(
        spec, "--network", "NAME=FILE", "The ONNX model of each network that has no equal-to.");
    Arguments.addPath(spec, SERIALISE, "DIR", "After sat, write DIR/NAME.pb instead of text.");
    spec.usageMessage().footer("%nPrints sat, unsat, unknown or timed-out, and exits with 0.");
  }

  @Override
  public int run(Arguments arguments, Terminal terminal) throws IOException {
    List<OfferedQuery.Model> models = new ArrayList<>();
    for (String network : arguments.texts("--network")) {
      models.add(OfferedQuery.Model.parse(network));
    }
    Optional<Path> folder = arguments.path(SERIALISE);
    if (folder.isPresent()) {
      // A folder that cannot be made should fail before a long search, not after it.
      Files.createDirectories(folder.get());
    }
    QueryAnswer answer =
        new OfferedQuery(arguments.file(0), models)
            .answer(SearchFlags.timeout(arguments), arguments, terminal);
    if (folder.isPresent()) {
      OutputGuard guard = new OutputGuard().reads(arguments).reads(List.of(arguments.file(0)));
      guard.reads(Option.FIRST, models.stream().map(OfferedQuery.Model::file).toList());
      Assignments.serialise(answer.assignment(), folder.get(), guard);
    }
    String assignment = folder.isPresent() ? "" : Assignments.tensors(answer.assignment());
    terminal.out().print(answer.word("timed-out") + "\n" + assignment);
    return ExitCode.OK;
  }
}
