package org.hexagondiff;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.pair.Matcher;
import org.hexagondiff.pair.Pair;
import org.hexagondiff.runtime.RuntimeModel;
import org.hexagondiff.search.Prover;
import org.jspecify.annotations.Nullable;

/** The prover for one arithmetic, made by the first call that has the time to pair the neurons. */
final class Pairing {
  private static final long POLL_MILLIS = 2;

  private final Graph first;
  private final Graph second;
  final boolean float32;
  private final ReentrantLock lock = new ReentrantLock();
  private volatile @Nullable Prover prover;

  Pairing(Graph first, Graph second, Arithmetic arithmetic) {
    this.first = first;
    this.second = second;
    float32 = arithmetic == Arithmetic.FLOAT32;
  }

  @SuppressWarnings("ReferenceEquality") // A network's graphs are one object where they are equal.
  boolean isFor(Graph x, Graph y, Arithmetic arithmetic) {
    return first == x && second == y && float32 == (arithmetic == Arithmetic.FLOAT32);
  }

  boolean isDone() {
    return prover != null;
  }

  int outputs() {
    return first.outputSize();
  }

  /** Pairs the neurons however long it takes. */
  Prover prover() {
    lock.lock();
    try {
      Prover made = match(() -> false);
      if (made == null) {
        throw new IllegalStateException("the pairing stopped by itself");
      }
      return made;
    } finally {
      lock.unlock();
    }
  }

  /** The same, or null once {@code stop} is true. */
  @Nullable Prover prover(BooleanSupplier stop) {
    while (prover == null && !stop.getAsBoolean()) {
      try {
        if (lock.tryLock(POLL_MILLIS, TimeUnit.MILLISECONDS)) {
          try {
            return match(stop);
          } finally {
            lock.unlock();
          }
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        return null;
      }
    }
    return prover;
  }

  private @Nullable Prover match(BooleanSupplier stop) {
    if (prover == null) {
      // In float32, equal layers may add in different orders, so they share nothing.
      Pair pair =
          float32 ? Matcher.matchUnshared(first, second, stop) : Matcher.match(first, second, stop);
      prover =
          pair == null
              ? null
              : new Prover(first, second, pair, float32 ? RuntimeModel.FLOAT32 : RuntimeModel.REAL);
    }
    return prover;
  }
}
