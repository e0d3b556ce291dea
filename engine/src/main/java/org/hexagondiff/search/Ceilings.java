package org.hexagondiff.search;

import java.util.List;
import org.hexagondiff.bound.Plan;
import org.hexagondiff.bound.Workspace;
import org.hexagondiff.bound.op.Pass;
import org.hexagondiff.graph.Ceiling;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Node;
import org.hexagondiff.pair.Pair;
import org.hexagondiff.runtime.RuntimeModel;

/** Tells whether two graphs that are the same also stand for the same function. */
final class Ceilings {
  private Ceilings() {}

  /** They do if they left out the same masked entries, or if those never win in the boxes. */
  static boolean allowShortcut(Graph first, Graph second, Pair pair, Request request) {
    if (masks(first).equals(masks(second))) {
      return true;
    }
    int[] outputs = {pair.first().output(), pair.second().output()};
    Plan plan = new Plan(pair, outputs, pair.nodes().size(), RuntimeModel.REAL);
    Workspace workspace = new Workspace(plan, request.quota()::isOver);
    return request.cases().stream()
        .allMatch(
            each -> workspace.root(each.box().lower(), each.box().upper()) == Pass.LINEARIZED);
  }

  private static List<String> masks(Graph graph) {
    return graph.nodes().stream()
        .map(Node::ceiling)
        .filter(Ceiling::isSet)
        .map(Ceiling::masks)
        .toList();
  }
}
