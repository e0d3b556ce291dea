package org.hexagondiff.search.schedule;

import java.util.function.BooleanSupplier;

/**
 * What one run may spend.
 *
 * @param started the {@link System#nanoTime} at which the call began
 * @param nanos how long it may take
 * @param jobs how many jobs it may begin
 * @param open it begins no job once this many wait
 */
public record Quota(
    long started, long nanos, int threads, long jobs, int open, BooleanSupplier cancelled) {
  /** No limit but on the jobs, for one thread. */
  public static Quota ofJobs(long jobs) {
    return new Quota(System.nanoTime(), Long.MAX_VALUE, 1, jobs, Integer.MAX_VALUE, () -> false);
  }

  public long elapsed() {
    return System.nanoTime() - started;
  }
}
