package org.hexagondiff.search.schedule;

import java.util.function.BooleanSupplier;

/**
 * What one run may spend.
 *
 * @param started the {@link System#nanoTime} at which the call began
 * @param nanos how long it may take
 * @param jobs how many jobs it may begin
 * @param open how many jobs must wait before it may be cut into parts
 */
public record Quota(
    long started, long nanos, int threads, long jobs, int open, BooleanSupplier cancelled) {
  /** No bound tells how hard a job is, so each part should get many, which even out. */
  private static final int WAITING_PER_PART = 32;

  private static final int LEAST_BEGUN_PER_PART = 4;

  /** No limit but on the jobs, for one thread. */
  public static Quota ofJobs(long jobs) {
    return new Quota(System.nanoTime(), Long.MAX_VALUE, 1, jobs, Integer.MAX_VALUE, () -> false);
  }

  /**
   * Returns whether to cut the run now. Once jobs begin to close, going on might do all the work.
   */
  boolean isRipe(long waiting, long begun) {
    boolean closing = begun >= Math.max(2 * waiting, (long) LEAST_BEGUN_PER_PART * open);
    return waiting >= (closing ? open : (long) WAITING_PER_PART * open);
  }

  /** Whether the time is up, or the call on this thread is cancelled. */
  public boolean isOver() {
    return elapsed() >= nanos || cancelled.getAsBoolean() || Thread.currentThread().isInterrupted();
  }

  public long elapsed() {
    return System.nanoTime() - started;
  }
}
