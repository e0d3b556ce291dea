package org.hexagondiff.search;

import java.util.List;
import org.hexagondiff.bound.Plan;
import org.hexagondiff.bound.Workspace;
import org.hexagondiff.bound.op.Pass;
import org.hexagondiff.graph.Ceiling;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Node;
import org.hexagondiff.pair.Pair;
import org.hexagondiff.query.Violation;
import org.hexagondiff.search.attack.Findings;
import org.hexagondiff.search.property.Criterion;
import org.jspecify.annotations.Nullable;

/** Proves by structure alone: both networks compute what the property reads in the same way. */
final class SharedStructure implements Strategy {
  @Override
  public @Nullable Outcome attempt(GraphPair graphs, Request request, Findings findings) {
    if (!mayShare(graphs, request, findings)) {
      return null;
    }
    Pair pair = graphs.matching(request.quota());
    if (pair == null
        || !Criterion.of(request.violation()).isRuledOutBySharing(pair)
        || !standForOneFunction(graphs, pair, request)) {
      return null;
    }
    double bound = pair.first().output() == pair.second().output() ? 0 : Double.POSITIVE_INFINITY;
    return Outcome.unsearched(Outcome.Ending.PROVED, request, bound, findings);
  }

  /** What differs at a sample is not shared, so the matching can wait until a pass needs it. */
  private static boolean mayShare(GraphPair graphs, Request request, Findings findings) {
    Violation sought = request.violation();
    boolean readsOutputs =
        sought.reads(graphs.first) == graphs.first.output()
            && sought.reads(graphs.second) == graphs.second.output();
    return !(findings.found() > 0 && (readsOutputs || graphs.attacks.cost.isLarge()));
  }

  /** Equal graphs do if they left out the same masked entries, or those never win in the boxes. */
  private static boolean standForOneFunction(GraphPair graphs, Pair pair, Request request) {
    if (masks(graphs.first).equals(masks(graphs.second))) {
      return true;
    }
    int[] outputs = {pair.first().output(), pair.second().output()};
    Plan plan = new Plan(pair, outputs, pair.nodes().size(), graphs.runtime);
    Workspace workspace = new Workspace(plan, request.quota());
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
