package org.hexagondiff.search.attack;

import java.util.BitSet;
import org.hexagondiff.eval.Enclosure;
import org.hexagondiff.eval.Evaluator;
import org.hexagondiff.graph.Graph;
import org.jspecify.annotations.Nullable;

/**
 * A network's values at one input as plain runs show them: in doubles, give or take twice the
 * distance of the furthest run in float32. So what holds throughout holds in every run, by more
 * than they disagree. This proves nothing, but unlike an enclosure it does not widen with depth.
 *
 * @param output the network's output
 * @param read the tensor that a property reads
 */
public record Runs(Enclosure output, Enclosure read) {
  /** Without steps, runs differ only in the order of their sums. */
  private static final int LARGE_RUNS = 2;

  /** Null if a run leaves the finite numbers or the graph's ceilings. */
  static @Nullable Runs of(
      Graph graph, Evaluator network, int tensor, double[] input, EvaluationCost cost) {
    // A step or a saturating curve may hide an overflow, but a large graph keeps few tensors.
    BitSet watched = new BitSet();
    for (int t = 1; t < graph.nodes().size(); t++) {
      watched.set(t, graph.nodes().get(t).ceiling().isSet() || !cost.isLarge());
    }
    network.keep(watched);
    Enclosure output = start(network.evaluate(input));
    Enclosure read = start(network.values(tensor));
    if (!staysInRange(graph, network, watched)) {
      return null;
    }
    int runs = cost.isLarge() && !network.jumps() ? LARGE_RUNS : Evaluator.FLOAT32_RUNS;
    for (int run = 0; run < runs; run++) {
      network.evaluateInFloat32(input, run);
      widen(output, network.values(graph.output()));
      widen(read, network.values(tensor));
    }
    return output.isFinite() && read.isFinite() ? new Runs(output, read) : null;
  }

  /** Runs that agree may all have rounded alike, so no value counts as exact, and no tie as one. */
  private static Enclosure start(double[] doubles) {
    Enclosure values = Enclosure.exactly(doubles.clone());
    for (int j = 0; j < doubles.length; j++) {
      values.errors()[j] = Math.ulp((float) doubles[j]);
    }
    return values;
  }

  private static void widen(Enclosure values, double[] run) {
    for (int j = 0; j < run.length; j++) {
      values.errors()[j] = Math.max(values.errors()[j], 2 * Math.abs(run[j] - values.values()[j]));
    }
  }

  private static boolean staysInRange(Graph graph, Evaluator network, BitSet tensors) {
    boolean within = true;
    for (int t = tensors.nextSetBit(0); t >= 0; t = tensors.nextSetBit(t + 1)) {
      double most = Math.min(graph.nodes().get(t).ceiling().size(), Float.MAX_VALUE);
      for (double value : network.values(t)) {
        within &= Math.abs(value) <= most;
      }
    }
    return within;
  }

  /**
   * A tensor at an input, to show to the user. It is enclosed where that is quick, as when a
   * counterexample is judged, so that ties fall the same way. Otherwise its errors are left at 0.
   */
  public static Enclosure shown(Graph graph, double[] input, int tensor) {
    Evaluator network = new Evaluator(graph);
    EvaluationCost cost = EvaluationCost.of(graph, graph);
    if (network.jumps() ? !cost.isHuge() : !cost.climbsFirst()) {
      return network.enclose(Enclosure.exactly(input), tensor);
    }
    network.evaluate(input);
    return Enclosure.exactly(network.values(tensor).clone());
  }
}
