package org.hexagondiff.search.schedule;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The threads that empty a frontier: the caller, and more as soon as they are worth starting. */
public final class WorkerPool<T extends Frontier.Job> {
  /** Does jobs on one thread. */
  public interface Worker<T> {
    /** Returns the jobs that are left of this one, in a list that it may reuse. */
    List<T> solve(T job);
  }

  /** Most calls end sooner than a thread pays for its start. */
  private static final long THREADS_AFTER_NANOS = 2_000_000;

  private static final long IDLE_MILLIS = 5;

  private final Frontier<T> frontier;
  private final Supervisor supervisor;
  private final Function<Frontier.Hand, Worker<T>> newWorker;
  private final List<Thread> threads = new ArrayList<>();
  private volatile @Nullable Throwable failure;

  /** Each thread calls {@code newWorker} once. */
  public WorkerPool(
      Frontier<T> frontier, Supervisor supervisor, Function<Frontier.Hand, Worker<T>> newWorker) {
    this.frontier = frontier;
    this.supervisor = supervisor;
    this.newWorker = newWorker;
  }

  /** Works until no job or no quota is left, and throws what any thread threw. */
  public void run() {
    work();
    joinThreads();
    if (failure instanceof Error error) {
      throw error;
    } else if (failure instanceof RuntimeException exception) {
      throw exception;
    }
  }

  private void work() {
    try {
      Frontier.Hand hand = frontier.newHand();
      Worker<T> worker = newWorker.apply(hand);
      while (!supervisor.stopped() && !supervisor.isExhausted()) {
        T next = frontier.take(hand);
        if (next != null) {
          frontier.finish(hand, worker.solve(next));
          if (supervisor.quota().isRipe(frontier.size(), supervisor.jobs())) {
            return;
          }
          if (supervisor.isCaller()) {
            startThreads();
          }
        } else if (!frontier.await(IDLE_MILLIS)) {
          return;
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      supervisor.cancel();
    } catch (RuntimeException | Error e) {
      failure = e;
      supervisor.cancel();
    }
  }

  private void startThreads() {
    Quota quota = supervisor.quota();
    while (threads.size() < Math.min(quota.threads(), frontier.size()) - 1
        && quota.elapsed() > THREADS_AFTER_NANOS) {
      Thread thread = new Thread(this::work, "hexagondiff-search");
      thread.setDaemon(true);
      thread.start();
      threads.add(thread);
    }
  }

  private void joinThreads() {
    boolean interrupted = false;
    for (Thread thread : threads) {
      while (thread.isAlive()) {
        try {
          thread.join();
        } catch (InterruptedException e) {
          interrupted = true;
          supervisor.cancel();
        }
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }
}
