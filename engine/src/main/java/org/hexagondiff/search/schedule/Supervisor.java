package org.hexagondiff.search.schedule;

import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BooleanSupplier;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Holds a run to its quota, and has progress reported on the thread that made it. Thread-safe. */
public final class Supervisor {
  /** Why all work ends at once. */
  public enum Halt {
    DECIDED,
    TIMEOUT,
    CANCELLED
  }

  private static final long REPORT_NANOS = 100_000_000;

  private final Quota quota;
  private final BooleanSupplier decided;
  private final LongConsumer report;
  private final Thread caller = Thread.currentThread();
  private final AtomicLong jobs = new AtomicLong();
  private final AtomicReference<@Nullable Halt> halt = new AtomicReference<>();
  private volatile boolean exhausted;
  private volatile long mostJobs;
  private long nextReport = REPORT_NANOS;
  private boolean bounded;

  /** The report gets the number of jobs so far. */
  public Supervisor(Quota quota, BooleanSupplier decided, LongConsumer report) {
    this.quota = quota;
    this.decided = decided;
    this.report = report;
    mostJobs = quota.jobs();
  }

  /** Whether all work should end now. Long steps poll this, so it also reports progress. */
  public boolean stopped() {
    if (halt.get() != null) {
      return true;
    }
    long elapsed = quota.elapsed();
    if (decided.getAsBoolean()) {
      halt.compareAndSet(null, Halt.DECIDED);
    } else if (elapsed >= quota.nanos()) {
      halt.compareAndSet(null, Halt.TIMEOUT);
    } else if (quota.cancelled().getAsBoolean() || caller.isInterrupted()) {
      cancel();
    } else if (isCaller() && elapsed >= nextReport) {
      report();
    }
    return halt.get() != null;
  }

  /** Reports the first bound at once. */
  public void bounded() {
    if (isCaller() && !bounded) {
      bounded = true;
      report();
    }
  }

  private void report() {
    nextReport = quota.elapsed() + REPORT_NANOS;
    report.accept(jobs.get());
  }

  /** Counts one more job, unless that would pass the limit. Those in hand may still finish. */
  public boolean admit() {
    if (jobs.incrementAndGet() <= mostJobs) {
      return true;
    }
    jobs.decrementAndGet();
    exhausted = true;
    return false;
  }

  /** Whether the limit on jobs leaves room for another. */
  public boolean admitsMore() {
    return jobs.get() < mostJobs;
  }

  /** Lowers the limit on jobs. */
  public synchronized void limitJobs(long most) {
    mostJobs = Math.min(mostJobs, most);
  }

  public long jobs() {
    return jobs.get();
  }

  public @Nullable Halt halt() {
    return halt.get();
  }

  Quota quota() {
    return quota;
  }

  boolean isCaller() {
    return Thread.currentThread() == caller;
  }

  boolean isExhausted() {
    return exhausted;
  }

  void cancel() {
    halt.compareAndSet(null, Halt.CANCELLED);
  }
}
