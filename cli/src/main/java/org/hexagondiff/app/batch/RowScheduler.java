package org.hexagondiff.app.batch;

import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.hexagondiff.Cancellation;
import org.jspecify.annotations.Nullable;

/**
 * Runs short rows side by side and long ones alone, and hands their answers over in order.
 *
 * <p>A thread for each row is the quickest way through easy rows, but a hard row needs all threads
 * to be decided within its timeout. So each row gets a short trial on its share of the threads. One
 * that outlasts it starts again alone, as do those after it until one turns out short.
 *
 * @param <T> a row's answer
 */
final class RowScheduler<T> {
  private static final long POLL_MILLISECONDS = 20;

  /** The rows, by their numbers from 0. */
  interface Work<T> {
    int count();

    /** Returns how long the row may keep only a share of the threads. */
    long trialNanos(int row);

    /** Runs on any thread. Returns nothing if it was cancelled, or had better run alone. */
    Optional<T> trial(int row, int threads, Cancellation cancellation);

    /** Runs on the calling thread. Returns nothing if the whole run was cancelled. */
    Optional<T> alone(int row);

    /** Gets each answer on the calling thread, in order. */
    void accept(int row, T answer) throws IOException;
  }

  private record Running(long deadline, Cancellation cancellation) {}

  private record Tried<T>(int row, Optional<T> answer) {}

  private final Work<T> work;
  private final int threads;
  private final Cancellation cancellation;
  private final Map<Integer, T> early = new HashMap<>();
  private final Set<Integer> outlasted = new HashSet<>();
  private int next;

  RowScheduler(Work<T> work, int threads, Cancellation cancellation) {
    this.work = work;
    this.threads = threads;
    this.cancellation = cancellation;
  }

  /** Returns after the last row, or soon after a cancellation or an interrupt. */
  void run() throws IOException {
    boolean lastWasLong = false;
    while (next < work.count() && !isStopped()) {
      int workers = Math.min(threads, work.count() - next - early.size());
      if (workers > 1 && !lastWasLong && !outlasted.contains(next)) {
        new Trials(workers).run();
        continue;
      }
      long start = System.nanoTime();
      Optional<T> answer = work.alone(next);
      if (answer.isEmpty()) {
        return;
      }
      lastWasLong = System.nanoTime() - start > work.trialNanos(next) / threads;
      early.put(next, answer.get());
      handOver();
    }
  }

  private void handOver() throws IOException {
    for (T answer = early.remove(next); answer != null; answer = early.remove(next)) {
      work.accept(next++, answer);
    }
  }

  private boolean isStopped() {
    return cancellation.isCancelled() || Thread.currentThread().isInterrupted();
  }

  /** Rows side by side, until one outlasts its trial. */
  private final class Trials {
    private final int workers;
    private final Set<Integer> tried = new HashSet<>(outlasted);
    private final AtomicInteger cursor = new AtomicInteger(next);
    private final Map<Integer, Running> running = new ConcurrentHashMap<>();
    private final BlockingQueue<Tried<T>> ended = new LinkedBlockingQueue<>();
    private volatile boolean halted;

    Trials(int workers) {
      this.workers = workers;
      tried.addAll(early.keySet());
    }

    void run() throws IOException {
      boolean interrupted = false;
      try {
        for (int i = 0; i < workers; i++) {
          Thread worker = new Thread(this::tryRows, "hexagondiff-row-" + i);
          worker.setDaemon(true);
          worker.start();
        }
        for (int busy = workers; busy > 0; ) {
          cancelOverdue(interrupted || cancellation.isCancelled());
          try {
            busy -= take(ended.poll(POLL_MILLISECONDS, TimeUnit.MILLISECONDS));
          } catch (InterruptedException e) {
            interrupted = true;
          }
        }
      } finally {
        cancelOverdue(true);
        if (interrupted) {
          Thread.currentThread().interrupt();
        }
      }
    }

    /** Returns how many workers have left. */
    private int take(@Nullable Tried<T> trial) throws IOException {
      if (trial == null) {
        return 0;
      }
      if (trial.row < 0) {
        return 1;
      }
      if (trial.answer.isPresent()) {
        early.put(trial.row, trial.answer.get());
        handOver();
      } else {
        outlasted.add(trial.row);
      }
      return 0;
    }

    private void cancelOverdue(boolean all) {
      if (all) {
        halted = true;
      }
      long now = System.nanoTime();
      for (Running trial : running.values()) {
        if (all || now - trial.deadline > 0) {
          trial.cancellation.cancel();
        }
      }
    }

    private void tryRows() {
      try {
        while (!halted) {
          int row = cursor.getAndIncrement();
          if (row >= work.count()) {
            return;
          }
          if (!tried.contains(row)) {
            tryRow(row);
          }
        }
      } finally {
        ended.add(new Tried<>(-1, Optional.empty()));
      }
    }

    /** A trial that fails in any way leaves its row to the calling thread. */
    private void tryRow(int row) {
      Running trial = new Running(System.nanoTime() + work.trialNanos(row), new Cancellation());
      running.put(row, trial);
      Optional<T> answer = Optional.empty();
      try {
        answer = work.trial(row, threads / workers, trial.cancellation);
      } finally {
        running.remove(row);
        if (answer.isEmpty()) {
          halted = true;
        }
        ended.add(new Tried<>(row, answer));
      }
    }
  }
}
