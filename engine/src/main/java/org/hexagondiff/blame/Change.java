package org.hexagondiff.blame;

/**
 * A part of the second network that differs from the first.
 *
 * @param name that of the stored tensor, or for a rounding that of its node
 */
public record Change(Change.Cause cause, String name) {
  /** How it differs. */
  public enum Cause {
    WEIGHTS,
    QUANTISER,
    FLOAT16
  }
}
