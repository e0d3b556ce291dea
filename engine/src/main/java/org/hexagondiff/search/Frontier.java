package org.hexagondiff.search;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * The open subproblems of a run, worst bound first. Past a cap on their memory, new ones go on a
 * stack that is emptied first, so the search turns depth-first and stops growing.
 */
final class Frontier {
  private final PriorityQueue<Subproblem> queue = new PriorityQueue<>();
  private final ArrayDeque<Subproblem> stack = new ArrayDeque<>();
  private final long cap;
  private long bytes;
  private int busy;

  Frontier(long cap) {
    this.cap = cap;
  }

  synchronized void add(Subproblem subproblem) {
    bytes += subproblem.bytes();
    if (bytes > cap) {
      stack.push(subproblem);
    } else {
      queue.add(subproblem);
    }
  }

  /** Hands a worker the next subproblem, if there is one now. It must then call {@link #finish}. */
  synchronized @Nullable Subproblem take(Worker worker) {
    Subproblem next = stack.isEmpty() ? queue.poll() : stack.pop();
    if (next != null) {
      bytes -= next.bytes();
      busy++;
      worker.boundInHand = next.bound;
    }
    return next;
  }

  /** Replaces a worker's subproblem by what is left of it. */
  synchronized void finish(Worker worker, List<Subproblem> rest) {
    for (int k = 0; k < rest.size(); k++) {
      add(rest.get(k));
    }
    busy--;
    worker.boundInHand = Double.NEGATIVE_INFINITY;
    notifyAll();
  }

  /** Waits briefly for work, and returns false if there will never be any. */
  @SuppressWarnings("WaitNotInLoop") // The caller loops.
  synchronized boolean await(long millis) throws InterruptedException {
    if (size() == 0 && busy > 0) {
      wait(millis);
    }
    return size() > 0 || busy > 0;
  }

  synchronized int size() {
    return queue.size() + stack.size();
  }

  /** The worst bound among what is open, in hand or closed. */
  synchronized double bound(List<Worker> workers) {
    double bound = queue.isEmpty() ? Double.NEGATIVE_INFINITY : queue.peek().bound;
    for (Subproblem subproblem : stack) {
      bound = Math.max(bound, subproblem.bound);
    }
    for (Worker worker : workers) {
      // A worker raises its closed bound before it lowers the one in hand, so they are read this
      // way round.
      bound = Math.max(bound, worker.boundInHand);
      bound = Math.max(bound, worker.boundClosed);
    }
    return bound;
  }

  synchronized List<Subproblem> remaining() {
    List<Subproblem> remaining = new ArrayList<>(queue);
    remaining.addAll(stack);
    return remaining;
  }
}
