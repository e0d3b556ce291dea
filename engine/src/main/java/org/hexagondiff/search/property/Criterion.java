package org.hexagondiff.search.property;

import java.util.List;
import org.hexagondiff.bound.rows.Objective;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.pair.Pair;
import org.hexagondiff.query.Violation;

/** All that the search needs to know of one kind of violation. Immutable. */
public interface Criterion {
  /** What the first pass over a box has shown. */
  interface Root {
    /** The atoms of a distance, which are the same in every box. */
    Goal distance();

    /** The first network's logits at an input. */
    double[] logits(double[] input);

    /** An upper bound on each objective. */
    double[] cheapBounds(List<Objective> objectives);
  }

  static Criterion of(Violation violation) {
    if (violation instanceof Violation.Distance distance) {
      return new DistanceCriterion(distance);
    }
    return violation instanceof Violation.TopOne topOne
        ? new TopOneCriterion(topOne)
        : new FormulaCriterion((Violation.Satisfies) violation);
  }

  /** Whether there is no violation, since the networks share the tensors that it reads. */
  default boolean isRuledOutBySharing(Pair pair) {
    return false;
  }

  /** The clauses that bounds must refute in a box. */
  Goal goal(Pair pair, double[] centre, Root root);

  /** A fresh goal for one thread's attack. */
  AttackGoal attackGoal(Graph first);

  /** Whether {@link #mayOccur} is exact at a point, as a sweep needs. */
  default boolean canBeSwept() {
    return true;
  }

  /**
   * Whether limits on the tensors that are read leave room for a violation. For a distance, the
   * sweep has found that out already.
   *
   * @param far whether the outputs may be further apart than the search accepts
   */
  default boolean mayOccur(boolean far, Span first, Span second) {
    return far;
  }
}
