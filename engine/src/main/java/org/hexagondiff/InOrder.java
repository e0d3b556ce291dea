package org.hexagondiff;

import java.util.ArrayDeque;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.ObjIntConsumer;

/** Runs numbered tasks on the options' threads, and hands their results over in order. */
final class InOrder {
  /** How far the workers may run ahead of a slow task; each waiting result holds its region. */
  private static final int MAX_WAITING = 256;

  /** One task, which gets its share of the threads. */
  interface Task<T> {
    T run(int index, Options options);
  }

  private InOrder() {}

  /**
   * The receiver runs on the calling thread. After a cancellation or an interrupt, the tasks that
   * are running still give their results, and those that have not begun are left out.
   */
  static <T> void run(int count, Options options, Task<T> task, ObjIntConsumer<T> receiver) {
    // Most regions need no split, and then a thread for each is quicker than all threads on one.
    int workers = Math.min(options.threads, count);
    if (workers <= 1) {
      for (int index = 0; index < count && !isStopped(options); index++) {
        receiver.accept(task.run(index, options), index);
      }
      return;
    }
    Options each = options.withThreads(options.threads / workers);
    ExecutorService pool = Executors.newFixedThreadPool(workers);
    try {
      Queue<Future<Optional<T>>> waiting = new ArrayDeque<>();
      int submitted = 0;
      for (int index = 0; index < count && (index < submitted || !pool.isShutdown()); index++) {
        while (submitted < count && waiting.size() < workers + MAX_WAITING && !pool.isShutdown()) {
          int next = submitted++;
          waiting.add(
              pool.submit(
                  () -> isStopped(each) ? Optional.empty() : Optional.of(task.run(next, each))));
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

  private static boolean isStopped(Options options) {
    return Thread.currentThread().isInterrupted()
        || (options.cancellation != null && options.cancellation.isCancelled());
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
