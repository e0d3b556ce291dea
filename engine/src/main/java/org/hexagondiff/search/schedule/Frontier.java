package org.hexagondiff.search.schedule;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import org.jspecify.annotations.Nullable;

/**
 * The open jobs of a run, worst bound first. Past a cap on their memory, new ones go on a stack
 * that is emptied first, so the search turns depth-first and stops growing.
 */
public final class Frontier<T extends Frontier.Job> {
  /** A piece of work that may leave more. */
  public interface Job {
    double bound();

    /** Roughly the memory that it holds. */
    long bytes();
  }

  /** One thread's hold on the frontier, with the bound on the job that it has taken. */
  public static final class Hand {
    private volatile double bound = Double.NEGATIVE_INFINITY;

    public void setBound(double known) {
      bound = known;
    }
  }

  private final PriorityQueue<T> queue =
      new PriorityQueue<>((a, b) -> Double.compare(b.bound(), a.bound()));
  private final ArrayDeque<T> stack = new ArrayDeque<>();
  private final List<Hand> hands = new ArrayList<>();
  private final long cap;
  private long bytes;
  private int busy;

  public Frontier(long cap) {
    this.cap = cap;
  }

  public synchronized Hand newHand() {
    Hand hand = new Hand();
    hands.add(hand);
    return hand;
  }

  public synchronized void add(T job) {
    bytes += job.bytes();
    if (bytes > cap) {
      stack.push(job);
    } else {
      queue.add(job);
    }
  }

  /** Hands out the next job, if there is one now. The taker must then call {@link #finish}. */
  public synchronized @Nullable T take(Hand hand) {
    T next = stack.isEmpty() ? queue.poll() : stack.pop();
    if (next != null) {
      bytes -= next.bytes();
      busy++;
      hand.bound = next.bound();
    }
    return next;
  }

  /** Replaces the job in a hand by what is left of it. */
  public synchronized void finish(Hand hand, List<T> rest) {
    for (int k = 0; k < rest.size(); k++) {
      add(rest.get(k));
    }
    busy--;
    hand.bound = Double.NEGATIVE_INFINITY;
    notifyAll();
  }

  /** Waits briefly for work, and returns false if there will never be any. */
  @SuppressWarnings("WaitNotInLoop") // The caller loops.
  public synchronized boolean await(long millis) throws InterruptedException {
    if (size() == 0 && busy > 0) {
      wait(millis);
    }
    return size() > 0 || busy > 0;
  }

  public synchronized int size() {
    return queue.size() + stack.size();
  }

  /** The worst bound among what waits or is in hand. */
  public synchronized double bound() {
    double bound = queue.isEmpty() ? Double.NEGATIVE_INFINITY : queue.peek().bound();
    for (T job : stack) {
      bound = Math.max(bound, job.bound());
    }
    for (Hand hand : hands) {
      bound = Math.max(bound, hand.bound);
    }
    return bound;
  }

  public synchronized List<T> remaining() {
    List<T> remaining = new ArrayList<>(queue);
    remaining.addAll(stack);
    return remaining;
  }
}
