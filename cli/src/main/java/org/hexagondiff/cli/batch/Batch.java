package org.hexagondiff.cli.batch;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.hexagondiff.cli.shell.Terminal;

/** One run through the instances that have no row yet. */
final class Batch {
  private final Terminal terminal;
  private final Reporter reporter;
  private final List<Instance> pending;
  private final List<Row> rows;
  private final Tally tally;
  private int next;

  Batch(List<Instance> instances, List<Row> saved, Terminal terminal, Reporter reporter) {
    this.terminal = terminal;
    this.reporter = reporter;
    this.pending = InstanceList.without(instances, saved);
    this.rows = new ArrayList<>(saved);
    this.tally = new Tally(saved);
  }

  /** Runs until the end or Ctrl-C; {@code output} overrides the column of that name. */
  void run(Runner runner, Optional<String> output, ResultsFile results) throws IOException {
    recall();
    try {
      results.start();
      runPending(runner, new Inputs(pending, output), results);
    } catch (IOException e) {
      throw new IOException(e.getMessage() + "; " + state(), e);
    }
    if (next < pending.size()) {
      terminal.error("interrupted; " + state());
    }
  }

  /** Returns the saved rows, then this run's. */
  List<Row> rows() {
    return rows;
  }

  List<Instance> waiting() {
    return pending.subList(next, pending.size());
  }

  private void runPending(Runner runner, Inputs inputs, ResultsFile results) throws IOException {
    while (next < pending.size() && !terminal.cancellation().isCancelled()) {
      Instance instance = pending.get(next);
      String status = rows.size() + "/" + total() + "  " + tally.verdicts() + "  " + instance.id();
      terminal.progress().show(status);
      Optional<Row> row =
          runner.run(instance, inputs, progress -> terminal.progress().show(status));
      if (row.isEmpty()) {
        return;
      }
      inputs.release(instance);
      results.append(row.get());
      next++;
      rows.add(row.get());
      tally.add(row.get());
      reporter.announce(row.get());
    }
  }

  /** Saved rows count towards the exit code, so their failures are told again. */
  private void recall() {
    if (rows.isEmpty()) {
      return;
    }
    terminal.note(
        "keeping "
            + Text.count(rows.size(), "finished row")
            + ", with "
            + pending.size()
            + " to run"
            + (tally.count(Outcome.ERROR) > 0 ? "; delete an error's line to run it again" : ""));
    for (Row row : rows) {
      reporter.announce(row);
    }
  }

  private int total() {
    return rows.size() + pending.size() - next;
  }

  private String state() {
    return rows.size() + " of " + total() + " rows are saved, and --resume runs the rest";
  }
}
