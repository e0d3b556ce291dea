package org.hexagondiff.query;

import org.hexagondiff.graph.Graph;

/** What a counterexample must show. */
public sealed interface Violation {
  /** How the difference between two outputs is measured. */
  enum Metric {
    LINF,
    L2,
    L1
  }

  /** The tensor of a network that it is about. */
  default int reads(Graph graph) {
    return this instanceof TopOne ? graph.logits() : graph.output();
  }

  /** Whether a distance is only to be measured. */
  default boolean measures() {
    return this instanceof Distance distance && distance.epsilon() == Double.POSITIVE_INFINITY;
  }

  /** The metric in which differences are reported. */
  default Metric metric() {
    return Metric.LINF;
  }

  /** The share of the first network's output that is taken off each reported difference. */
  default double rtol() {
    return 0;
  }

  /**
   * The outputs are more than {@code epsilon} apart; an infinite one only measures the distance. In
   * the maximum norm, {@code rtol} times the size of the first's output is taken off each
   * difference.
   */
  record Distance(Metric metric, double epsilon, double rtol) implements Violation {
    public Distance(Metric metric, double epsilon) {
      this(metric, epsilon, 0);
    }
  }

  /**
   * In some row the largest logits have different labels, the lowest index winning a tie, and the
   * first network gives its class at least {@code confidence}. That is 0, or in [0.5, 1).
   *
   * @param probabilities whether the first's logits are the probabilities, rather than their
   *     softmax
   */
  record TopOne(double confidence, boolean probabilities, Labels labels, ScoreRows rows)
      implements Violation {

    public TopOne(double confidence) {
      this(confidence, false, Labels.INDICES, ScoreRows.ONE);
    }
  }

  /** The formula holds. */
  record Satisfies(Formula formula) implements Violation {}
}
