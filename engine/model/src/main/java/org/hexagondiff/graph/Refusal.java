package org.hexagondiff.graph;

import org.jspecify.annotations.Nullable;

/** Input that is malformed, unsupported or past a limit. The message is one line for the user. */
public final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** A choice that would mend a refusal. The API has a setting of each name. */
  public enum Needs {
    OUTPUT,
    SHAPE,
    FIXED_INPUT,
    EPSILON,
    TOP_1,
    SCORES,
    CLASS_AXIS,
    VARY,
    HEAP
  }

  private final @Nullable Needs needs;

  public Refusal(String message) {
    this(message, (Needs) null);
  }

  /** The message ends in what to do, so that a front end can go on: "with" its own words. */
  public Refusal(String message, @Nullable Needs needs) {
    super(message);
    this.needs = needs;
  }

  public Refusal(String message, Throwable cause) {
    super(message, cause);
    needs = cause instanceof Refusal refusal ? refusal.needs : null;
  }

  public @Nullable Needs needs() {
    return needs;
  }
}
