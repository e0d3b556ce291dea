package org.hexagondiff.graph;

import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Lets the reading of a large model be stopped, wherever it spends its {@link MemoryBudget}. */
public final class Stopping {
  private static final ThreadLocal<BooleanSupplier> STOP = new ThreadLocal<>();

  private Stopping() {}

  /** Reads on this thread, and ends in a {@link CancellationException} soon after a stop. */
  public static <T> T when(BooleanSupplier stop, Supplier<T> reading) {
    BooleanSupplier outer = STOP.get();
    STOP.set(stop);
    try {
      return reading.get();
    } finally {
      STOP.set(outer);
    }
  }

  static void check() {
    BooleanSupplier stop = STOP.get();
    if (stop != null && stop.getAsBoolean()) {
      throw new CancellationException("stopped while reading a model");
    }
  }
}
