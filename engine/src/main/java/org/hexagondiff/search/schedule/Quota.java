package org.hexagondiff.search.schedule;

import java.util.function.BooleanSupplier;

/**
 * What one call may spend. As a supplier, it tells whether the call {@link #isOver}.
 *
 * @param started the {@link System#nanoTime} at which the call began
 * @param nanos how long it may take
 * @param jobs how many jobs it may begin
 * @param open how many jobs must wait before it may be cut into parts
 * @param bytes how much memory the jobs that wait may hold
 */
public record Quota(
    long started,
    long nanos,
    int threads,
    long jobs,
    int open,
    long bytes,
    BooleanSupplier cancelled)
    implements BooleanSupplier {
  /** No bound tells how hard a job is, so each part should get many, which even out. */
  private static final int WAITING_PER_PART = 32;

  private static final int LEAST_BEGUN_PER_PART = 4;

  /** The same quota with other limits on its time, since the call began, and on its jobs. */
  public Quota limited(long mostNanos, long mostJobs) {
    return new Quota(started, mostNanos, threads, mostJobs, open, bytes, cancelled);
  }

  /** The same quota with more time. */
  public Quota extended(long moreNanos) {
    return limited(nanos + Math.min(moreNanos, Long.MAX_VALUE - nanos), jobs);
  }

  /** The same quota on at most so many threads, and at least one. */
  public Quota onAtMost(long most) {
    return most >= threads
        ? this
        : new Quota(started, nanos, (int) Math.max(1, most), jobs, open, bytes, cancelled);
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
    return elapsed() >= nanos || isCancelled();
  }

  boolean isCancelled() {
    return cancelled.getAsBoolean() || Thread.currentThread().isInterrupted();
  }

  @Override
  public boolean getAsBoolean() {
    return isOver();
  }

  /** The seconds that are left. */
  public double remaining() {
    return Math.max(0, nanos - elapsed()) / 1e9;
  }

  /** The seconds since the call began. */
  public double seconds() {
    return elapsed() / 1e9;
  }

  public long elapsed() {
    return System.nanoTime() - started;
  }
}
