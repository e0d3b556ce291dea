package org.hexagondiff.search.attack;

import org.hexagondiff.eval.Enclosure;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.query.Violation;

/**
 * A violation as something to climb. It has several aims, such as one output and sign, and an aim's
 * value is the least of its conditions. A goal remembers the point that it last scored.
 */
interface AttackGoal {
  /** What {@link #side} returns when crossing between sides is of no use. */
  int NO_SIDE = -1;

  /** Stands for a margin of zero: positive if the tie violates the property, else negative. */
  double TIE = Double.MIN_NORMAL;

  static AttackGoal of(Violation violation, Graph first) {
    if (violation instanceof Violation.Distance distance) {
      return new DistanceGoal(distance, first.outputSize());
    }
    if (violation instanceof Violation.TopOne topOne) {
      return new TopOneGoal(topOne, first.layer(first.logits()).size());
    }
    return new FormulaGoal(((Violation.Satisfies) violation).formula());
  }

  /** The tensor that the goal reads. */
  default int tensor(Graph graph) {
    return graph.output();
  }

  /** The metric in which differences are reported. */
  default Violation.Metric metric() {
    return Violation.Metric.LINF;
  }

  /** The share of the first network's output that is taken off each reported difference. */
  default double rtol() {
    return 0;
  }

  /** The number of aims, at least one. */
  int aims();

  /** Sets each aim's value and returns the margin, which is positive at an apparent violation. */
  double score(double[] input, double[] first, double[] second, double[] values);

  /**
   * Adds the slopes of an aim's lowest condition (rank 0) or its next lowest (rank 1) to {@code
   * form} and returns that condition's value, or infinity if there is none.
   */
  double condition(int aim, int rank, ConditionSlopes form);

  /** A label such that a violation is likely between two points whose labels differ. */
  default int side() {
    return NO_SIDE;
  }

  /** Whether everything in these finite enclosures is a violation. No rounding can make it true. */
  boolean isCertain(Enclosure input, Enclosure first, Enclosure second);
}
