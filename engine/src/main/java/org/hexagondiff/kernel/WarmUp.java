package org.hexagondiff.kernel;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The daemon thread that gets the wanted vector kernels compiled, and then ends. */
final class WarmUp extends Thread {
  /** A process that ends sooner than this would only be slowed down. */
  private static final long DELAY_NANOS = 40_000_000;

  /** Rounds of an exercise that make its loops hot. Later ones mostly wait for the compiler. */
  private static final int BUSY_ROUNDS = 200;

  private static final long PAUSE_NANOS = 3_000_000;
  private static final int MOST_ROUNDS = 4000;

  private static boolean running;

  private WarmUp() {
    super("hexagondiff-warm-up");
    setDaemon(true);
  }

  static synchronized void begin() {
    if (!running) {
      running = true;
      new WarmUp().start();
    }
  }

  @Override
  public void run() {
    LockSupport.parkNanos(DELAY_NANOS);
    try {
      for (Tier<?> tier = next(); tier != null; tier = next()) {
        tier.promote();
      }
    } catch (OutOfMemoryError e) {
      // The scalar kernels stay, and the thread that filled the heap reports it.
    }
  }

  private static synchronized @Nullable Tier<?> next() {
    for (Tier<?> tier : Kernels.TIERS) {
      if (tier.isWaiting()) {
        return tier;
      }
    }
    running = false;
    return null;
  }

  /**
   * Repeats an exercise until it allocates nothing, which only C2's code achieves, and returns
   * whether it got there.
   */
  static boolean compile(Exercise exercise) {
    for (int round = 0; round < MOST_ROUNDS; round++) {
      long before = allocated();
      exercise.run();
      if (allocated() == before && (before >= 0 || round > 2 * BUSY_ROUNDS)) {
        return true;
      }
      if (round > BUSY_ROUNDS) {
        LockSupport.parkNanos(PAUSE_NANOS);
      }
    }
    return false;
  }

  /** This thread's allocations in bytes, or -1 in a JVM that does not count them. */
  private static long allocated() {
    try {
      return Counter.THREADS.getCurrentThreadAllocatedBytes();
    } catch (UnsupportedOperationException | LinkageError absent) {
      return -1;
    }
  }

  private static final class Counter {
    static final ThreadMXBean THREADS = (ThreadMXBean) ManagementFactory.getThreadMXBean();
  }
}
