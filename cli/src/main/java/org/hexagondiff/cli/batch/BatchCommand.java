package org.hexagondiff.cli.batch;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.hexagondiff.cli.shell.Arguments;
import org.hexagondiff.cli.shell.ExitCode;
import org.hexagondiff.cli.shell.SharedOptions;
import org.hexagondiff.cli.shell.Subcommand;
import org.hexagondiff.cli.shell.Terminal;
import picocli.CommandLine.Model.CommandSpec;

/** {@code batch}: runs the rows of a list in order, and saves each result as it comes. */
public final class BatchCommand implements Subcommand {
  @Override
  public void declare(CommandSpec spec) {
    Arguments.addFile(spec, "INSTANCES.csv", true, "The list: id,first,second,spec,property,...");
    ResultsFile.declare(spec);
    Arguments.addFlag(spec, "--resume", "Keep the rows already in --out, and run the others.");
    Arguments.addValue(spec, "--shard", "I/N", "Run rows I, I+N, I+2N, ..., counting from 1.");
    Arguments.addPath(
        spec, "--counterexamples", "DIR", "Write each counterexample to DIR/ID.json.");
    Reporter.declare(spec);
    SharedOptions.declare(spec);
  }

  @Override
  public int run(Arguments arguments, Terminal terminal) throws IOException {
    Path source = arguments.file(0);
    Path out = arguments.path("--out").orElseThrow();
    Shard shard = Shard.parse(arguments.text("--shard").orElse("1/1"));
    InstanceList list = InstanceList.read(source);
    if (!list.ignoredColumns().isEmpty()) {
      terminal.note(source + ": ignoring the columns " + String.join(", ", list.ignoredColumns()));
    }
    Optional<Path> folder = arguments.path("--counterexamples");
    Counterexamples counterexamples =
        folder.isPresent() ? new Counterexamples(folder.get(), list.instances()) : null;
    Runner runner = new Runner(arguments, terminal, counterexamples);
    Reporter reporter = new Reporter(arguments, terminal, List.of(source, out));
    List<Instance> instances = shard.select(list.instances());

    Batch batch;
    try (ResultsFile results =
        arguments.has("--resume")
            ? ResultsFile.resume(out)
            : ResultsFile.create(out, Row.COLUMNS, "add --resume to continue it, or remove it")) {
      List<Row> saved = new ArrayList<>();
      for (Row row : results.savedRows()) {
        saved.add(list.adopt(row, out));
      }
      batch = new Batch(instances, saved, terminal, reporter);
      batch.run(runner, arguments.text("--output"), results);
    }
    int code = reporter.conclude(source, batch.rows(), batch.waiting());
    return runner.crashed() ? ExitCode.INTERNAL_ERROR : code;
  }
}
