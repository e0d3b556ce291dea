package org.hexagondiff.search;

import java.util.BitSet;
import org.hexagondiff.eval.Evaluator;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Node;
import org.hexagondiff.graph.Rectifier;
import org.hexagondiff.query.Box;

/**
 * The ReLUs of a network that change sides along a box's diagonal, by two evaluations.
 *
 * @param all how many it has
 */
record Kinks(long crossed, long all) {
  static Kinks along(Graph graph, Box box) {
    BitSet kinked = new BitSet();
    for (Node node : graph.nodes()) {
      if (node.layer() instanceof Layer.Nonlinear layer
          && layer.activation() instanceof Rectifier) {
        kinked.set(layer.input());
      }
    }
    Evaluator network = new Evaluator(graph);
    network.keep(kinked);
    BitSet changed = signs(network, kinked, box.lower());
    changed.xor(signs(network, kinked, box.upper()));
    return new Kinks(
        changed.cardinality(), kinked.stream().mapToLong(t -> graph.layer(t).size()).sum());
  }

  private static BitSet signs(Evaluator network, BitSet tensors, double[] point) {
    network.evaluate(point);
    BitSet positive = new BitSet();
    int next = 0;
    for (int t = tensors.nextSetBit(0); t >= 0; t = tensors.nextSetBit(t + 1)) {
      for (double value : network.values(t)) {
        positive.set(next++, value > 0);
      }
    }
    return positive;
  }

  double share() {
    return (double) crossed / Math.max(1, all);
  }
}
