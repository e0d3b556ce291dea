package org.hexagondiff.cli.batch;

import java.io.IOException;
import java.nio.file.Path;
import org.hexagondiff.app.ask.OutputGuard;
import org.hexagondiff.app.batch.Batch;
import org.hexagondiff.app.batch.Coverage;
import org.hexagondiff.app.batch.list.InstanceList;
import org.hexagondiff.cli.shell.Arguments;
import org.hexagondiff.cli.shell.Subcommand;
import org.hexagondiff.cli.shell.Terminal;
import picocli.CommandLine.Model.CommandSpec;

/** {@code batch}: runs the rows of a list, and saves each result as it comes. */
public final class BatchCommand implements Subcommand {
  @Override
  public void declare(CommandSpec spec) {
    Arguments.addFile(spec, "INSTANCES.csv", true, "The list: id,first,second,spec,property,...");
    Reporter.declare(spec);
    Arguments.addFlag(spec, "--resume", "Keep the rows already in --out, and run the others.");
    Arguments.addFlag(
        spec,
        "--rerun-changed",
        "With --resume, run again the rows whose files or options have changed.");
    Arguments.addValue(spec, "--shard", "I/N", "Run rows I, I+N, I+2N, ..., counting from 1.");
    Arguments.addPath(
        spec,
        "--counterexamples",
        "DIR",
        "Write each row's counterexample to DIR/ID.json, and those of further samples beside it.");
    spec.usageMessage().footer("%nAn option with the name of a column replaces it in every row.");
  }

  @Override
  public int run(Arguments arguments, Terminal terminal) throws IOException {
    Path source = arguments.file(0);
    InstanceList list = InstanceList.read(source);
    OutputGuard guard = list.protect(new OutputGuard()).reads(arguments);
    Reporter reporter = new Reporter(arguments, terminal, guard);
    Coverage coverage = new Batch(list, arguments, guard, terminal, reporter).run();
    if (!coverage.missing().isEmpty()) {
      int saved = coverage.rows().size();
      String share = saved + " of " + (saved + coverage.missing().size());
      terminal.error("interrupted; " + share + " rows are saved, and --resume runs the rest");
    }
    return reporter.conclude(source, coverage);
  }
}
