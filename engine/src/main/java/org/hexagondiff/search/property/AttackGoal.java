package org.hexagondiff.search.property;

import org.hexagondiff.eval.Enclosure;

/**
 * A violation as something to climb. It has several aims, such as one output and sign, and an aim's
 * value is the least of its conditions. A goal remembers the point that it last scored.
 */
public interface AttackGoal {
  /** What {@link #side} returns when crossing between sides is of no use. */
  int NO_SIDE = -1;

  /** Stands for a margin of zero: positive if the tie violates the property, else negative. */
  double TIE = Double.MIN_NORMAL;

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
