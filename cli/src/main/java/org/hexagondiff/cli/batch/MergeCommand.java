package org.hexagondiff.cli.batch;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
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
  }

  @Override
  public int run(Arguments arguments, Terminal terminal) throws IOException {
    Path out = arguments.path("--out").orElseThrow();
    Optional<Path> source = arguments.path("--instances");
    List<Path> files = new ArrayList<>(arguments.files(0));
    files.add(out);
    source.ifPresent(files::add);
    Reporter reporter = new Reporter(arguments, terminal, files);
    Coverage coverage =
        Merger.merge(arguments.files(0), source.map(InstanceList::read), out, reporter);
    List<Instance> missing = coverage.missing();
    if (!missing.isEmpty()) {
      String rows = Numbers.count(missing.size(), "row", "rows");
      terminal.error("no result for " + rows + ", starting with '" + missing.get(0).id() + "'");
    }
    return reporter.conclude(source.orElse(out), coverage);
  }
}
