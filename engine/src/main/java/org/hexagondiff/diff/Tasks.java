package org.hexagondiff.diff;

import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.hexagondiff.graph.Stopping;

/**
 * Runs long steps on threads of their own, so that the caller can leave when it is told to stop. It
 * then gets a {@link CancellationException}, and what was begun stops soon after.
 */
final class Tasks {
  private static final int POLL_MILLISECONDS = 20;

  final BooleanSupplier stop;

  Tasks(BooleanSupplier stop) {
    this.stop = stop;
  }

  void checkpoint() {
    if (stop.getAsBoolean()) {
      throw new CancellationException();
    }
  }

  <T> T one(Supplier<T> work) {
    return await(start(work));
  }

  /** The results of two steps, which run at the same time if asked. */
  <T> List<T> both(boolean together, Supplier<T> first, Supplier<T> second) {
    FutureTask<T> ours = start(first);
    FutureTask<T> theirs = together ? start(second) : null;
    T result = await(ours);
    return List.of(result, await(theirs == null ? start(second) : theirs));
  }

  private <T> FutureTask<T> start(Supplier<T> work) {
    checkpoint();
    FutureTask<T> task = new FutureTask<>(() -> Stopping.when(stop, work));
    Thread thread = new Thread(task, "hexagondiff-diff");
    thread.setDaemon(true);
    thread.start();
    return task;
  }

  private <T> T await(FutureTask<T> task) {
    while (true) {
      try {
        return task.get(POLL_MILLISECONDS, TimeUnit.MILLISECONDS);
      } catch (TimeoutException e) {
        checkpoint();
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new CancellationException();
      } catch (ExecutionException e) {
        if (e.getCause() instanceof Error error) {
          throw error;
        }
        throw (RuntimeException) e.getCause();
      }
    }
  }
}
