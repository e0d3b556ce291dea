package org.hexagondiff.search;

import java.util.List;
import java.util.Objects;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Prefix;
import org.hexagondiff.pair.Pair;
import org.hexagondiff.query.Box;
import org.hexagondiff.runtime.RuntimeModel;
import org.hexagondiff.search.Outcome.Ending;
import org.hexagondiff.search.attack.Findings;
import org.jspecify.annotations.Nullable;

/** Answers requests about two networks on one runtime, from any number of threads. */
public final class Prover {
  /** Cheapest first. The last takes any request, unless the quota ends before the matching. */
  private static final List<Strategy> STRATEGIES =
      List.of(new SharedStructure(), new SweepStrategy(), new BranchAndBound());

  private final GraphPair networks;
  private final RegionPool regions;

  public Prover(Graph first, Graph second, RuntimeModel runtime) {
    networks = new GraphPair(first, second, runtime, null);
    regions = new RegionPool(networks);
  }

  @SuppressWarnings("ReferenceEquality") // A network's graphs are one object where they are equal.
  public boolean isFor(Graph first, Graph second, RuntimeModel runtime) {
    return networks.first == first && networks.second == second && networks.runtime == runtime;
  }

  public RuntimeModel runtime() {
    return networks.runtime;
  }

  public boolean isMatched() {
    return networks.isMatched();
  }

  /** Matches the networks however long that takes. */
  public Pair matching() {
    return Objects.requireNonNull(networks.matching(() -> false));
  }

  public Outcome solve(Request request) {
    Prefix prefix = request.prefix();
    if (prefix == null) {
      return solve(networks, request);
    }
    GraphPair graphs = regions.borrow(prefix);
    Outcome outcome = solve(graphs, request);
    regions.giveBack(graphs);
    return outcome;
  }

  private static Outcome solve(GraphPair graphs, Request request) {
    Findings findings = new Findings(graphs.first.outputSize());
    if (request.routes().isEmpty()) {
      return Outcome.unsearched(Ending.PROVED, request, 0, findings);
    }
    for (Strategy strategy : STRATEGIES) {
      Outcome outcome = strategy.attempt(graphs, request, findings);
      if (outcome != null) {
        return outcome;
      }
    }
    Ending ending = request.quota().remaining() > 0 ? Ending.CANCELLED : Ending.TIMEOUT;
    return Outcome.unsearched(ending, request, Double.POSITIVE_INFINITY, findings);
  }

  /**
   * The difference going into each paired layer and at the output, over all the boxes and at one
   * input.
   */
  public List<LayerDifferences.Entry> layerDifferences(
      @Nullable Prefix prefix, List<Box> boxes, double[] input) {
    GraphPair graphs = prefix == null ? networks : regions.borrow(prefix);
    Pair pair = Objects.requireNonNull(graphs.matching(() -> false));
    return LayerDifferences.of(graphs.target(pair, Target.Kind.OUTPUTS, 0), boxes, input);
  }
}
