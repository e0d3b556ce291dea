package org.hexagondiff.search.property;

import org.hexagondiff.graph.Graph;
import org.hexagondiff.pair.Pair;
import org.hexagondiff.query.Violation;

/** Outputs that are too far apart. */
record DistanceCriterion(Violation.Distance sought) implements Criterion {
  @Override
  public boolean isRuledOutBySharing(Pair pair) {
    return pair.first().output() == pair.second().output();
  }

  @Override
  public Goal goal(Pair pair, double[] centre, Root root) {
    return root.distance();
  }

  @Override
  public AttackGoal attackGoal(Graph first) {
    return new DistanceGoal(sought, first.outputSize());
  }
}
