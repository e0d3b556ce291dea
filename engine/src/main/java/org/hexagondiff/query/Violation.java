package org.hexagondiff.query;

/** What a counterexample must show. */
public sealed interface Violation {
  /** How the difference between two outputs is measured. */
  enum Metric {
    LINF,
    L2,
    L1
  }

  /**
   * The outputs are more than {@code epsilon} apart; an infinite one only measures the distance.
   */
  record Distance(Metric metric, double epsilon) implements Violation {}

  /**
   * The logits have different argmaxes, the lowest index winning a tie, and the softmax of the
   * first network's gives its class at least {@code confidence}. That is 0, or in [0.5, 1).
   */
  record TopOne(double confidence) implements Violation {}

  /** The formula holds. */
  record Satisfies(Formula formula) implements Violation {}
}
