package org.hexagondiff.app.batch;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.hexagondiff.Cancellation;
import org.hexagondiff.InvalidInputException;
import org.hexagondiff.Options;
import org.hexagondiff.Progress;
import org.hexagondiff.app.ask.CounterexampleFolder;
import org.hexagondiff.app.ask.Flags;
import org.hexagondiff.app.ask.OutputGuard;
import org.hexagondiff.app.ask.RequestListener;
import org.hexagondiff.app.ask.SearchFlags;
import org.hexagondiff.app.batch.list.Instance;
import org.hexagondiff.app.batch.list.InstanceList;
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

  private final InstanceList list;
  private final Flags flags;
  private final RequestListener listener;
  private final BatchLog log;
  private final Options options;
  private final ResultsFile results;
  private final @Nullable CounterexampleFolder counterexamples;
  private final Provenance provenance = new Provenance();
  private final List<ResultRow> rows;
  private final RowCounts counts;
  private final List<Instance> pending;
  private final int total;
  private final LoadedInputs inputs;
  private final Set<String> told = new HashSet<>();

  /**
   * Opens the results file, after all that can be refused without it.
   *
   * @param flags those of the command; one with a column's name replaces it in every row
   */
  public Batch(
      InstanceList list, Flags flags, OutputGuard guard, RequestListener listener, BatchLog log)
      throws IOException {
    this.list = list;
    this.flags = flags;
    this.listener = listener;
    this.log = log;
    options = SearchFlags.options(flags, listener.cancellation());
    flags.requireWith("--rerun-changed", "--resume");
    list.requireRegion(flags);
    if (!list.ignoredColumns().isEmpty()) {
      listener.note(
          list.file() + ": ignoring the columns " + String.join(", ", list.ignoredColumns()));
    }
    List<Instance> instances = list.shard(flags.text("--shard").orElse("1/1"), flags);
    Optional<Path> folder = flags.path("--counterexamples");
    counterexamples =
        folder.isPresent()
            ? new CounterexampleFolder(
                folder.get(), list.instances().stream().map(Instance::id).toList(), guard)
            : null;
    Path out = flags.path("--out").orElseThrow();
    results =
        flags.has("--resume")
            ? ResultsFile.resume(out)
            : ResultsFile.create(
                out, ResultRow.COLUMNS, "add --resume to continue it, or remove it");
    try {
      rows = upToDate(out);
    } catch (RuntimeException refusal) {
      results.close();
      throw refusal;
    }
    counts = new RowCounts(rows);
    pending = Coverage.of(instances, rows).missing();
    total = rows.size() + pending.size();
    inputs = new LoadedInputs(pending, provenance);
  }

  /** Returns the saved rows to keep. An error that is out of date is no loss, and always goes. */
  private List<ResultRow> upToDate(Path out) {
    List<ResultRow> kept = new ArrayList<>();
    List<String> refused = new ArrayList<>();
    for (ResultRow row : results.savedRows()) {
      Instance instance = list.named(row.id(), out).with(flags);
      Optional<String> objection = provenance.objection(instance, row);
      boolean mayGo = flags.has("--rerun-changed") || row.verdict() == RowVerdict.ERROR;
      if (objection.isEmpty() && !(mayGo && row.isFromEarlierRelease())) {
        kept.add(row.with("expected", instance.expected()));
      } else if (!mayGo) {
        refused.add("the row '" + row.id() + "' " + objection.get());
      }
    }
    if (!refused.isEmpty()) {
      String others = refused.size() == 1 ? "" : " (" + refused.size() + " rows are out of date)";
      throw new InvalidInputException(
          (out + ": " + refused.get(0) + others)
              + "; add --rerun-changed to replace such results, or name another --out");
    }
    int again = results.savedRows().size() - kept.size();
    if (again > 0) {
      listener.note(
          "running again " + Numbers.count(again, "row that is", "rows that are") + " out of date");
    }
    Optional<String> doubt = Provenance.doubt(kept);
    if (doubt.isPresent()) {
      listener.warning(out + ": " + doubt.get());
    }
    return kept;
  }

  /**
   * Runs until the end or a cancellation, and returns the saved rows, then this run's.
   *
   * @throws IOException if a result cannot be written
   */
  public Coverage run() throws IOException {
    recall();
    try (results) {
      results.start(rows);
      new RowScheduler<>(new PendingRows(), SearchFlags.threads(flags), listener.cancellation())
          .run();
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
    listener.note(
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

  private final class PendingRows implements RowScheduler.Work<RowRun> {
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
    public Optional<RowRun> trial(int row, int threads, Cancellation cancellation) {
      RowRun run = run(row, options.withThreads(threads).withCancellation(cancellation));
      boolean starved =
          cancellation.isCancelled() || run.cancelled || run.lackedMemory || run.crash.isPresent();
      return starved ? Optional.empty() : Optional.of(run);
    }

    @Override
    public Optional<RowRun> alone(int row) {
      String status = status(row);
      log.progress(status);
      Thread caller = Thread.currentThread();
      Consumer<Progress> showing =
          progress -> {
            if (caller.equals(Thread.currentThread())) {
              log.progress(status);
            }
          };
      RowRun run = run(row, options.withListener(showing));
      return run.cancelled ? Optional.empty() : Optional.of(run);
    }

    private RowRun run(int row, Options limits) {
      return new RowRun(pending.get(row), inputs, provenance, limits, counterexamples != null);
    }

    @Override
    public void accept(int index, RowRun answer) throws IOException {
      inputs.release(pending.get(index));
      ResultRow row = answer.row;
      if (counterexamples != null && answer.counterexample.isPresent()) {
        row =
            row.with(
                "counterexample", counterexamples.write(row.id(), answer.counterexample.get()));
        for (CounterexampleFolder.Entry further : answer.further) {
          counterexamples.writeFurther(row.id(), further);
        }
      }
      results.append(row);
      rows.add(row);
      counts.add(row);
      for (String note : answer.notes) {
        if (told.add(note)) {
          listener.note(row.id() + ": " + note);
        }
      }
      for (String warning : answer.warnings) {
        listener.warning(row.id() + ": " + warning);
      }
      answer.crash.ifPresent(log::crashed);
      log.finished(row);
      log.progress(status(index));
    }
  }
}
