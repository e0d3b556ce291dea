package org.hexagondiff;

/**
 * How often each verdict was given.
 *
 * @param equivalent how many were proved
 * @param different how many have a counterexample
 * @param unknown how many are neither
 */
public record Tally(int equivalent, int different, int unknown) {
  /** Returns how often one verdict was given. */
  public int count(Verdict verdict) {
    return switch (verdict) {
      case EQUIVALENT -> equivalent;
      case DIFFERENT -> different;
      case UNKNOWN -> unknown;
    };
  }

  /** Returns how many verdicts were given. */
  public int total() {
    return equivalent + different + unknown;
  }
}
