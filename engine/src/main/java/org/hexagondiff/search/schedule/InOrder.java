package org.hexagondiff.search.schedule;

import java.util.ArrayDeque;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.ObjIntConsumer;

/** Runs numbered tasks on a quota's threads, and hands their results over in order. */
public final class InOrder {
  /** How far the workers may run ahead of a slow task; each waiting result holds its region. */
  private static final int MAX_WAITING = 256;

  /** One task, which gets its share of the threads. */
  public interface Task<T> {
    T run(int index, int threads);
  }

  private InOrder() {}

  /**
   * The receiver runs on the calling thread. After a cancellation or an interrupt, the tasks that
   * are running still give their results, and those that have not begun are left out.
   *
   * @param atOnce how many tasks the heap holds
   */
  public static <T> void run(
      int count, long atOnce, Quota quota, Task<T> task, ObjIntConsumer<T> receiver) {
    // Most regions need no split, and then a thread for each is quicker than all threads on one.
    int workers = (int) Math.min(Math.min(quota.threads(), count), atOnce);
    if (workers <= 1) {
      for (int index = 0; index < count && !quota.isCancelled(); index++) {
        receiver.accept(task.run(index, quota.threads()), index);
      }
      return;
    }
    int each = quota.threads() / workers;
    ExecutorService pool = Executors.newFixedThreadPool(workers);
    try {
      Queue<Future<Optional<T>>> waiting = new ArrayDeque<>();
      int submitted = 0;
      for (int index = 0; index < count && (index < submitted || !pool.isShutdown()); index++) {
        while (submitted < count && waiting.size() < workers + MAX_WAITING && !pool.isShutdown()) {
          int next = submitted++;
          waiting.add(
              pool.submit(
                  () ->
                      quota.isCancelled() ? Optional.empty() : Optional.of(task.run(next, each))));
        }
        Optional<T> result = await(waiting.remove(), pool);
        if (result.isPresent()) {
          receiver.accept(result.get(), index);
        }
      }
    } finally {
      pool.shutdownNow();
    }
  }

  /** An interrupt is passed on to the workers, and stays set. */
  private static <T> Optional<T> await(Future<Optional<T>> result, ExecutorService pool) {
    boolean interrupted = false;
    try {
      while (!result.isCancelled()) {
        try {
          return result.get();
        } catch (InterruptedException e) {
          interrupted = true;
          for (Runnable unstarted : pool.shutdownNow()) {
            ((Future<?>) unstarted).cancel(false);
          }
        }
      }
      return Optional.empty();
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }
}
