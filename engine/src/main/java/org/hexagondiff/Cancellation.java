package org.hexagondiff;

import java.util.function.BooleanSupplier;

/** Lets any thread stop the calls that were given it. They return what is known so far. */
public final class Cancellation {
  private final BooleanSupplier also;
  private volatile boolean cancelled;

  /** Creates a token that is not yet cancelled. */
  public Cancellation() {
    this(() -> false);
  }

  /** A token that also counts as cancelled while a condition holds. */
  Cancellation(BooleanSupplier also) {
    this.also = also;
  }

  /** Stops running calls, and later ones at once. */
  public void cancel() {
    cancelled = true;
  }

  /** Returns whether {@link #cancel} has been called. */
  public boolean isCancelled() {
    return cancelled || also.getAsBoolean();
  }
}
