package org.hexagondiff;

/** Lets any thread stop the calls that were given it. They return what is known so far. */
public final class Cancellation {
  private volatile boolean cancelled;

  /** Creates a token that is not yet cancelled. */
  public Cancellation() {}

  /** Stops running calls, and later ones at once. */
  public void cancel() {
    cancelled = true;
  }

  /** Returns whether {@link #cancel} has been called. */
  public boolean isCancelled() {
    return cancelled;
  }
}
