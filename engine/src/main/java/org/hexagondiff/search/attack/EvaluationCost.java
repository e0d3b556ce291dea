package org.hexagondiff.search.attack;

import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Node;

/**
 * What one evaluation of a pair costs, which decides what is tried first and how it is confirmed.
 *
 * @param terms about the multiplications of both networks
 */
public record EvaluationCost(double terms) {
  private static final double TERMS_PER_NEURON = 8;

  /** With its gradient it uses each weight twice, far less efficiently than a block of rows. */
  private static final int WORK_PER_TERM = 6;

  public static EvaluationCost of(Graph first, Graph second) {
    return new EvaluationCost(terms(first) + terms(second));
  }

  private static double terms(Graph graph) {
    double terms = 0;
    for (Node node : graph.nodes()) {
      Layer layer = node.layer();
      terms += TERMS_PER_NEURON * layer.size();
      terms += layer instanceof Layer.Affine affine && affine.mixes() ? (double) layer.terms() : 0;
    }
    return terms;
  }

  /** An evaluation with a gradient, on the clock of the prover's work. */
  public double work() {
    return WORK_PER_TERM * terms;
  }

  /** Whether the matching and a first bound are so quick that nothing need come before them. */
  public boolean isSmall() {
    return terms < 4e5;
  }

  /** Whether a short climb costs little beside the first bound. */
  public boolean climbsFirst() {
    return terms >= 4e6;
  }

  /** Whether each evaluation counts, and a pass may not fit the limits. */
  public boolean isLarge() {
    return terms >= 5e7;
  }

  /** Whether an enclosure takes too long to be tried where it is likely to be too wide. */
  public boolean isHuge() {
    return terms >= 3e8;
  }
}
