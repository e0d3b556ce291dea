package org.hexagondiff.bound.rows;

import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ForkJoinTask;
import java.util.concurrent.atomic.AtomicInteger;

/** A pass's own thread, with those that it may borrow from the common pool for a long step. */
public final class Workers {
  /** Items whose results do not depend on who takes them, or in which order. */
  public interface Job {
    void run(int member, int item);
  }

  /** Fewer multiplications are not worth waking a thread. */
  public static final long SHARED_WORK = 1 << 20;

  private static final int CORES = Math.max(2, Runtime.getRuntime().availableProcessors());

  private final long sharedWork;
  private int size = 1;

  public Workers(long sharedWork) {
    this.sharedWork = sharedWork;
  }

  /** How many members should share a step of so many multiplications. */
  public int membersFor(long work) {
    return work < sharedWork ? 1 : Math.min(size, ForkJoinPool.getCommonPoolParallelism() + 1);
  }

  public int size() {
    return size;
  }

  public void resize(int threads) {
    size = Math.max(1, Math.min(threads, CORES));
  }

  /** Returns once all items are done, by at most so many members. The caller is member 0. */
  public void run(Job job, int items, int members) {
    int helpers = Math.min(Math.min(size, members), items) - 1;
    if (helpers <= 0) {
      for (int item = 0; item < items; item++) {
        job.run(0, item);
      }
      return;
    }
    AtomicInteger next = new AtomicInteger();
    ForkJoinTask<?>[] tasks = new ForkJoinTask<?>[helpers];
    for (int k = 0; k < helpers; k++) {
      int member = k + 1;
      tasks[k] = ForkJoinPool.commonPool().submit(() -> take(job, member, next, items));
    }
    try {
      take(job, 0, next, items);
    } finally {
      for (ForkJoinTask<?> task : tasks) {
        task.quietlyJoin();
      }
    }
    for (ForkJoinTask<?> task : tasks) {
      task.join();
    }
  }

  private static void take(Job job, int member, AtomicInteger next, int items) {
    for (int item = next.getAndIncrement(); item < items; item = next.getAndIncrement()) {
      job.run(member, item);
    }
  }
}
