package org.hexagondiff.cli.batch;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.cli.shell.Arguments;
import org.hexagondiff.cli.shell.Subcommand;
import org.hexagondiff.cli.shell.Terminal;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.PositionalParamSpec;

/** {@code merge}: joins results files, and checks them against their list if it is given. */
public final class MergeCommand implements Subcommand {
  @Override
  public void declare(CommandSpec spec) {
    spec.addPositional(
        PositionalParamSpec.builder()
            .arity("1..*")
            .required(true)
            .paramLabel("PART.csv")
            .type(File[].class)
            .description("The results files to join.")
            .build());
    ResultsFile.declare(spec);
    Arguments.addPath(
        spec, "--instances", "INSTANCES.csv", "Keep this list's order, and report missing rows.");
    Reporter.declare(spec);
  }

  @Override
  public int run(Arguments arguments, Terminal terminal) throws IOException {
    Path out = arguments.path("--out").orElseThrow();
    Optional<Path> source = arguments.path("--instances");
    Optional<InstanceList> list = source.map(InstanceList::read);
    List<Path> files = new ArrayList<>(arguments.files(0));

    Set<String> columns = new LinkedHashSet<>(Row.COLUMNS);
    Map<String, Row> byId = new LinkedHashMap<>();
    for (Path part : files) {
      SavedResults saved = SavedResults.read(part);
      if (saved.torn()) {
        terminal.warning(part + ": leaving out the last line, which is unfinished");
      }
      columns.addAll(saved.columns());
      for (Row row : saved.rows()) {
        add(list.isPresent() ? list.get().adopt(row, part) : row, part, byId);
      }
    }
    columns.remove("");
    List<Row> rows = new ArrayList<>();
    List<Instance> missing = new ArrayList<>();
    if (list.isPresent()) {
      for (Instance instance : list.get().instances()) {
        Row row = byId.get(instance.id());
        if (row == null) {
          missing.add(instance);
        } else {
          rows.add(row);
        }
      }
    } else {
      rows.addAll(byId.values());
    }

    files.add(out);
    source.ifPresent(files::add);
    Reporter reporter = new Reporter(arguments, terminal, files);
    write(out, List.copyOf(columns), rows);
    rows.forEach(reporter::announce);
    if (!missing.isEmpty()) {
      terminal.error(
          "no result for "
              + Text.count(missing.size(), "row")
              + ", starting with '"
              + missing.get(0).id()
              + "'");
    }
    return reporter.conclude(source.orElse(out), rows, missing);
  }

  /** Files may overlap, as when the number of shards has changed: a decided row then wins. */
  private static void add(Row row, Path part, Map<String, Row> byId) {
    Row earlier = byId.putIfAbsent(row.id(), row);
    if (earlier == null) {
      return;
    }
    String start = part + ": the row '" + row.id() + "' ";
    if (!row.asks(earlier.question())) {
      throw new InvalidInputException(start + "answers another question in an earlier file");
    }
    if (row.outcome().isDecided()
        && earlier.outcome().isDecided()
        && row.outcome() != earlier.outcome()) {
      throw new InvalidInputException(
          start
              + "is "
              + row.outcome().word()
              + ", but "
              + earlier.outcome().word()
              + " in an earlier file");
    }
    if (row.outcome().compareTo(earlier.outcome()) < 0) {
      byId.put(row.id(), row);
    }
  }

  private static void write(Path out, List<String> columns, List<Row> rows) throws IOException {
    try (ResultsFile results = ResultsFile.create(out, columns, "remove it, or name another")) {
      results.start();
      for (Row row : rows) {
        results.append(row);
      }
    } catch (IOException e) {
      // Half a merge would pass for a whole one, and the parts still hold every row.
      Files.deleteIfExists(out);
      throw e;
    }
  }
}
