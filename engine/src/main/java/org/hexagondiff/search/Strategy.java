package org.hexagondiff.search;

import org.hexagondiff.search.attack.Findings;
import org.jspecify.annotations.Nullable;

/** One way to answer a request. All that are tried spend the request's one quota. */
interface Strategy {
  /**
   * The outcome, or null to leave the request to the next strategy.
   *
   * @param findings what the earlier strategies have seen, to which this one adds
   */
  @Nullable Outcome attempt(GraphPair graphs, Request request, Findings findings);
}
