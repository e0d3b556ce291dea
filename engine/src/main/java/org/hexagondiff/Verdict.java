package org.hexagondiff;

/** The answer to a question about a pair of networks. */
public enum Verdict {
  /** Proved: every input of the region satisfies the property. */
  EQUIVALENT,
  /** A replayed counterexample violates the property. */
  DIFFERENT,
  /** Neither; the result gives the reason. */
  UNKNOWN
}
