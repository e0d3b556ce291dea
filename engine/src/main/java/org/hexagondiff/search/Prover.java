package org.hexagondiff.search;

import java.util.List;
import java.util.Objects;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Limits;
import org.hexagondiff.graph.Prefix;
import org.hexagondiff.pair.Pair;
import org.hexagondiff.query.Box;
import org.hexagondiff.runtime.RuntimeModel;
import org.hexagondiff.search.Outcome.Ending;
import org.hexagondiff.search.attack.Findings;
import org.hexagondiff.search.schedule.Quota;
import org.jspecify.annotations.Nullable;

/** Answers requests about two networks on one runtime, from any number of threads. */
public final class Prover {
  /** Cheapest first. The last takes any request, unless the quota ends before the matching. */
  private static final List<Strategy> STRATEGIES =
      List.of(
          new SamplesFirst(),
          new SharedStructure(),
          new OnePoint(),
          new SweepStrategy(),
          new TraceStrategy(),
          new BranchAndBound());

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
    Outcome outcome = withinHeap(graphs, request, findings);
    // Without a first bound, nothing says that more time would do for a wide box of a large pair.
    boolean blind =
        !outcome.isDecided()
            && graphs.attacks.cost.isLarge()
            && outcome.subproblems() <= 1
            && (outcome.ending() == Ending.TIMEOUT || outcome.ending() == Ending.CANCELLED)
            && Piece.whole(0, request.cases().get(0)).freeInputs() > Limits.FEW_TO_HALVE;
    return blind ? outcome.with(outcome.ending(), outcome.prospects().doubtful(null)) : outcome;
  }

  /** The estimates are low, so the heap may still run out. One thread then tries alone. */
  private static Outcome withinHeap(GraphPair graphs, Request request, Findings findings) {
    try {
      return firstOutcome(graphs, request, findings);
    } catch (OutOfMemoryError e) {
      // Working memory that was in use is never given back, so nothing half-written is kept.
      Quota quota = request.quota();
      return quota.threads() > 1 && !quota.isOver() && !findings.isRefuted()
          ? withinHeap(graphs, request.within(quota.onAtMost(1)), findings)
          : Outcome.refused(Ending.MEMORY, PassCost.ofMemory(graphs), request, findings);
    }
  }

  private static Outcome firstOutcome(GraphPair graphs, Request request, Findings findings) {
    for (Strategy strategy : STRATEGIES) {
      Outcome outcome = strategy.attempt(graphs, request, findings);
      if (outcome != null) {
        return outcome;
      }
    }
    Ending ending = request.quota().remaining() > 0 ? Ending.CANCELLED : Ending.TIMEOUT;
    return Outcome.unsearched(ending, request, Double.POSITIVE_INFINITY, findings);
  }

  /** How many calls the heap holds at once: with their passes if one fits, else evaluating. */
  public long callsAtOnce() {
    PassCost pass = PassCost.ofMemory(networks);
    // Evaluating takes under a quarter of a pass's memory.
    return Math.max(
        1, Limits.HEAP / (pass.bytes() < Limits.HEAP ? pass.bytes() : pass.bytes() / 4));
  }

  /**
   * The difference going into each paired layer and at the output, over all the boxes and at one
   * input. There are none if the quota ends before the matching, or the heap runs out.
   */
  public List<LayerDifferences.Entry> layerDifferences(
      @Nullable Prefix prefix, List<Box> boxes, double[] input, Quota quota) {
    GraphPair graphs = prefix == null ? networks : regions.borrow(prefix);
    try {
      Pair pair = graphs.matching(quota);
      return pair == null
          ? List.of()
          : LayerDifferences.of(graphs.target(pair, Target.Kind.OUTPUTS, 0), boxes, input, quota);
    } catch (OutOfMemoryError e) {
      return List.of();
    }
  }
}
