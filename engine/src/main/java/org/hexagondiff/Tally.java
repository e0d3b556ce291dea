package org.hexagondiff;

/**
 * How often each verdict was given.
 *
 * @param equivalent how many were proved
 * @param different how many have a counterexample
 * @param unknown how many are neither
 */
public record Tally(int equivalent, int different, int unknown) {
  /** No verdicts yet. */
  public static final Tally EMPTY = new Tally(0, 0, 0);

  /** Returns the tally with one more verdict. */
  public Tally plus(Verdict verdict) {
    return switch (verdict) {
      case EQUIVALENT -> new Tally(equivalent + 1, different, unknown);
      case DIFFERENT -> new Tally(equivalent, different + 1, unknown);
      case UNKNOWN -> new Tally(equivalent, different, unknown + 1);
    };
  }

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

  /** Returns the verdict on all together: different if any is, and equivalent only if all are. */
  public Verdict verdict() {
    if (different > 0) {
      return Verdict.DIFFERENT;
    }
    return unknown > 0 ? Verdict.UNKNOWN : Verdict.EQUIVALENT;
  }
}
