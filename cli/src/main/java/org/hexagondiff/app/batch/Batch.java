package org.hexagondiff.app.batch;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.hexagondiff.Cancellation;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.Options;
import org.hexagondiff.app.ask.OutputGuard;
import org.hexagondiff.app.batch.list.Instance;
import org.hexagondiff.app.batch.list.InstanceList;
import org.hexagondiff.app.batch.results.CounterexampleFolder;
import org.hexagondiff.app.batch.results.ResultRow;
import org.hexagondiff.app.batch.results.ResultsFile;
import org.hexagondiff.app.batch.results.RowCounts;
import org.hexagondiff.app.batch.results.RowVerdict;
import org.hexagondiff.app.report.Numbers;
import org.jspecify.annotations.Nullable;

/** One run through the instances of a list that have no row yet. Each result is saved in order. */
public final class Batch {
  /** A trial beside other rows may take this share of the row's timeout. */
  private static final int TRIALS_PER_TIMEOUT = 20;

  private static final Duration LONGEST_TRIAL = Duration.ofSeconds(5);

  private final BatchSettings settings;
  private final BatchLog log;
  private final ResultsFile results;
  private final @Nullable CounterexampleFolder counterexamples;
  private final List<ResultRow> rows;
  private final RowCounts counts;
  private final List<Instance> pending;
  private final int total;
  private final LoadedInputs inputs;
  private final RowRunner runner;
  private final Set<String> told = new HashSet<>();

  private Batch(
      Coverage start,
      BatchSettings settings,
      BatchLog log,
      ResultsFile results,
      @Nullable CounterexampleFolder counterexamples,
      Provenance provenance) {
    this.settings = settings;
    this.log = log;
    this.results = results;
    this.counterexamples = counterexamples;
    rows = new ArrayList<>(start.rows());
    counts = new RowCounts(rows);
    pending = start.missing();
    total = rows.size() + pending.size();
    inputs = new LoadedInputs(pending, provenance);
    runner = new RowRunner(inputs, provenance);
  }

  /**
   * Runs until the end or a cancellation, and returns the saved rows, then this run's.
   *
   * @throws IOException if a result cannot be written
   */
  public static Coverage run(
      InstanceList list, Path out, BatchSettings settings, OutputGuard guard, BatchLog log)
      throws IOException {
    list.requireRegion(settings.overrides());
    if (!list.ignoredColumns().isEmpty()) {
      log.note(list.file() + ": ignoring the columns " + String.join(", ", list.ignoredColumns()));
    }
    Optional<Path> folder = settings.counterexamples();
    CounterexampleFolder counterexamples =
        folder.isPresent() ? new CounterexampleFolder(folder.get(), list.instances(), guard) : null;
    List<Instance> instances = new ArrayList<>();
    for (Instance instance : settings.shard().select(list.instances())) {
      if (!list.isReplaced(instance)) {
        instances.add(instance.with(settings.overrides()));
      }
    }
    Provenance provenance = new Provenance();
    try (ResultsFile results =
        settings.start() == BatchSettings.Start.FRESH
            ? ResultsFile.create(
                out, ResultRow.COLUMNS, "add --resume to continue it, or remove it")
            : ResultsFile.resume(out)) {
      List<ResultRow> kept =
          Resumption.kept(results.savedRows(), out, list, settings, provenance, log);
      return new Batch(
              Coverage.of(instances, kept), settings, log, results, counterexamples, provenance)
          .finish();
    }
  }

  private Coverage finish() throws IOException {
    recall();
    try {
      results.start(rows);
      new RowScheduler<>(new PendingRows(), settings.threads(), settings.cancellation()).run();
      results.requireOwn();
    } catch (IOException e) {
      throw new IOException(e.getMessage() + "; --resume runs the rows that it lacks", e);
    }
    return Coverage.of(pending, rows);
  }

  /** Saved rows count towards the exit code, so their failures are told again. */
  private void recall() {
    if (rows.isEmpty()) {
      return;
    }
    log.note(
        ("keeping " + Numbers.count(rows.size(), "finished row", "finished rows"))
            + (", with " + pending.size() + " to run")
            + (counts.count(RowVerdict.ERROR) > 0
                ? "; delete an error's line to run it again"
                : ""));
    for (ResultRow row : rows) {
      log.finished(row);
    }
  }

  private String status(int row) {
    return rows.size() + "/" + total + "  " + counts.verdicts() + "  " + pending.get(row).id();
  }

  private final class PendingRows implements RowScheduler.Work<RowAnswer> {
    @Override
    public int count() {
      return pending.size();
    }

    @Override
    public long trialNanos(int row) {
      try {
        Optional<Duration> timeout = pending.get(row).timeout();
        long share =
            timeout.isPresent() ? timeout.get().toNanos() / TRIALS_PER_TIMEOUT : Long.MAX_VALUE;
        return Math.min(share, LONGEST_TRIAL.toNanos());
      } catch (InvalidInputException soonAnError) {
        return LONGEST_TRIAL.toNanos();
      }
    }

    /** Rows that ran out of memory or time beside others may not do so alone. */
    @Override
    public Optional<RowAnswer> trial(int row, int threads, Cancellation cancellation) {
      Options options = settings.options().withThreads(threads).withCancellation(cancellation);
      Optional<RowAnswer> answer = runner.run(pending.get(row), options);
      boolean starved = cancellation.isCancelled() || answer.flatMap(RowAnswer::crash).isPresent();
      return starved ? Optional.empty() : answer;
    }

    @Override
    public Optional<RowAnswer> alone(int row) {
      String status = status(row);
      log.progress(status);
      Thread caller = Thread.currentThread();
      Options options =
          settings
              .options()
              .withThreads(settings.threads())
              .withCancellation(settings.cancellation())
              .withListener(
                  progress -> {
                    if (caller.equals(Thread.currentThread())) {
                      log.progress(status);
                    }
                  });
      return runner.run(pending.get(row), options);
    }

    @Override
    public void accept(int index, RowAnswer answer) throws IOException {
      inputs.release(pending.get(index));
      ResultRow row = answer.row();
      if (counterexamples != null && answer.counterexample().isPresent()) {
        row =
            row.with(
                "counterexample", counterexamples.write(row.id(), answer.counterexample().get()));
      }
      results.append(row);
      rows.add(row);
      counts.add(row);
      for (String note : answer.remarks().notes) {
        if (told.add(note)) {
          log.note(row.id() + ": " + note);
        }
      }
      for (String warning : answer.remarks().warnings) {
        log.warning(row.id() + ": " + warning);
      }
      answer.crash().ifPresent(log::crashed);
      log.finished(row);
      log.progress(status(index));
    }
  }
}
