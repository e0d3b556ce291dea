package org.hexagondiff.search;

import org.hexagondiff.pair.Pair;
import org.hexagondiff.query.Violation;
import org.hexagondiff.search.attack.Findings;
import org.jspecify.annotations.Nullable;

/** Bounds the matched pair over the region, and splits what stays open. It suits any request. */
final class BranchAndBound implements Strategy {
  @Override
  public @Nullable Outcome attempt(GraphPair graphs, Request request, Findings findings) {
    Pair pair = graphs.matching(request.quota());
    if (pair == null) {
      return null;
    }
    Violation violation = request.violation();
    Target target = graphs.target(pair, kindFor(graphs, violation), violation.rtol());
    return new SearchRun(target, request, findings).execute();
  }

  private static Target.Kind kindFor(GraphPair graphs, Violation violation) {
    if (violation.reads(graphs.first) != graphs.first.output()
        || violation.reads(graphs.second) != graphs.second.output()) {
      return Target.Kind.LOGITS;
    }
    return switch (violation.metric()) {
      case LINF -> violation.rtol() > 0 ? Target.Kind.RELATIVE : Target.Kind.OUTPUTS;
      case L1 -> Target.Kind.ABSOLUTE;
      case L2 -> Target.Kind.SQUARED;
    };
  }
}
