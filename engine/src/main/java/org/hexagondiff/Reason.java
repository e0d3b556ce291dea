package org.hexagondiff;

/** Why a call ended without a verdict. */
public enum Reason {
  /** The time limit was reached. */
  TIMEOUT("the time limit was reached"),
  /** The subproblem limit was reached. */
  SUBPROBLEM_LIMIT("the subproblem limit was reached"),
  /** The call was cancelled or its thread interrupted. */
  CANCELLED("cancelled"),
  /** Splitting cannot prove part of the region, and no counterexample was confirmed there. */
  PRECISION("splitting cannot prove part of the region, and no counterexample was confirmed"),
  /** A value may be too large for its number format, or outside the domain of a function. */
  OVERFLOW("a value may overflow, or leave a function's domain"),
  /** One of the runtimes that the question covers computes a node in a way that is not known. */
  RUNTIME("a runtime's arithmetic for a node is not covered"),
  /** The proof holds in real numbers, but running the networks in float32 breaks it. */
  FLOAT32("a run in float32 breaks the proof"),
  /** The region is one point, at which the answer depends on how the networks are rounded. */
  NOISE("runs in doubles and in float32 disagree by more than the margin"),
  /** The heap is too small to bound the networks. */
  MEMORY("the heap is too small to bound these networks"),
  /** Bounding the region was estimated to take longer than the time limit. */
  TOO_SLOW("bounding this region would take longer than the time limit");

  private final String description;

  Reason(String description) {
    this.description = description;
  }

  /** Returns the reason as a phrase for a person. */
  public String description() {
    return description;
  }
}
