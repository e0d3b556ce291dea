package org.hexagondiff.search.schedule;

import java.lang.ref.SoftReference;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/**
 * Working memory that waits for its next user. The collector takes it before the heap runs out, so
 * one pair's does not stand in another's way. Thread-safe.
 */
public final class Idle<T> {
  private SoftReference<ArrayDeque<T>> waiting = new SoftReference<>(null);

  /** What was put here last, if anything is left. */
  public synchronized @Nullable T take() {
    ArrayDeque<T> all = waiting.get();
    return all == null ? null : all.pollLast();
  }

  public synchronized void put(T unused) {
    ArrayDeque<T> all = waiting.get();
    if (all == null) {
      all = new ArrayDeque<>();
      waiting = new SoftReference<>(all);
    }
    all.addLast(unused);
  }
}
