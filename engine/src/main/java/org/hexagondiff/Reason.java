package org.hexagondiff;

/** Why a call ended without a verdict. */
public enum Reason {
  /** The time limit was reached. */
  TIMEOUT("the time limit was reached"),
  /** The subproblem limit was reached. */
  SUBPROBLEM_LIMIT("the subproblem limit was reached"),
  /** The call was cancelled or its thread interrupted. */
  CANCELLED("cancelled"),
  /** Part of the region cannot be split further, and rounding leaves it undecided. */
  PRECISION("part of the region cannot be split further, and rounding leaves it undecided"),
  /** A value may be too large for its number format. */
  OVERFLOW("a value may overflow its number format (float16, float32 or the engine's range)");

  private final String description;

  Reason(String description) {
    this.description = description;
  }

  /** Returns the reason as a phrase for a person. */
  public String description() {
    return description;
  }
}
