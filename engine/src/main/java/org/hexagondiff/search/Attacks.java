package org.hexagondiff.search;

import org.hexagondiff.graph.Graph;
import org.hexagondiff.search.attack.Attack;
import org.hexagondiff.search.attack.EvaluationCost;
import org.hexagondiff.search.schedule.Idle;

/** A pair's attacks, which stay warm from one strategy to the next and from call to call. */
final class Attacks {
  final EvaluationCost cost;
  private final Graph first;
  private final Graph second;
  private final Idle<Attack> idle = new Idle<>();

  Attacks(Graph first, Graph second) {
    this.first = first;
    this.second = second;
    cost = EvaluationCost.of(first, second);
  }

  Attack borrow() {
    Attack attack = idle.take();
    return attack == null ? new Attack(first, second) : attack;
  }

  void giveBack(Attack attack) {
    attack.rest();
    idle.put(attack);
  }
}
