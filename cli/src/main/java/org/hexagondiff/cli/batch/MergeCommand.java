package org.hexagondiff.cli.batch;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.hexagondiff.app.ask.Option;
import org.hexagondiff.app.ask.OutputGuard;
import org.hexagondiff.app.batch.Coverage;
import org.hexagondiff.app.batch.Merger;
import org.hexagondiff.app.batch.list.Instance;
import org.hexagondiff.app.batch.list.InstanceList;
import org.hexagondiff.app.report.Numbers;
import org.hexagondiff.cli.shell.Arguments;
import org.hexagondiff.cli.shell.Subcommand;
import org.hexagondiff.cli.shell.Terminal;
import picocli.CommandLine.Model.CommandSpec;

/** {@code merge}: joins results files, and checks them against their list if it is given. */
public final class MergeCommand implements Subcommand {
  @Override
  public void declare(CommandSpec spec) {
    Arguments.addFiles(spec, "PART.csv", "The results files to join.");
    Arguments.addPath(
        spec, "--instances", "INSTANCES.csv", "Keep this list's order, and report missing rows.");
    Reporter.declare(spec);
    spec.usageMessage()
        .footer(
            "%nWith --instances, repeat the options with which the batches replaced its columns.");
  }

  @Override
  public int run(Arguments arguments, Terminal terminal) throws IOException {
    Path out = arguments.path("--out").orElseThrow();
    Optional<Path> source = arguments.path("--instances");
    Optional<InstanceList> list = source.map(InstanceList::read);
    for (Option option : Option.of("merge")) {
      arguments.requireWith(option.flag, "--instances");
    }
    OutputGuard guard = new OutputGuard().reads(arguments).reads(arguments.files(0));
    list.ifPresent(known -> known.protect(guard));
    Reporter reporter = new Reporter(arguments, terminal, guard);
    Coverage coverage = Merger.merge(arguments.files(0), list, arguments, out, terminal);
    coverage.rows().forEach(reporter::finished);
    List<Instance> missing = coverage.missing();
    if (!missing.isEmpty()) {
      String rows = Numbers.count(missing.size(), "row", "rows");
      terminal.error("no result for " + rows + ", starting with '" + missing.get(0).id() + "'");
    }
    return reporter.conclude(source.orElse(out), coverage);
  }
}
