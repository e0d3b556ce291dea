package org.hexagondiff.search;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Node;
import org.hexagondiff.graph.Prefix;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the pairs that begin with a region's layers, one for each call that ran at the same time.
 * Around another sample only the numbers of those layers differ, so they are overwritten, and the
 * plans and working memory stay. Nothing that outlives a call may be derived from those numbers.
 */
final class RegionPool {
  private final GraphPair networks;
  private final List<GraphPair> idle = new ArrayList<>();

  RegionPool(GraphPair networks) {
    this.networks = networks;
  }

  /** The networks as functions of a region's parameters, for this call alone. */
  GraphPair borrow(Prefix prefix) {
    synchronized (idle) {
      for (int k = idle.size() - 1; k >= 0; k--) {
        if (areWiredAlike(idle.get(k).first.prefix(), prefix)) {
          copyNumbers(prefix.graph(), idle.get(k).first);
          return idle.remove(k);
        }
      }
      if (!idle.isEmpty()) {
        idle.remove(0);
      }
    }
    Prefix own = withOwnNumbers(prefix);
    return new GraphPair(
        own.before(networks.first), own.before(networks.second), networks.runtime, networks);
  }

  void giveBack(GraphPair graphs) {
    synchronized (idle) {
      idle.add(graphs);
    }
  }

  private static boolean areWiredAlike(@Nullable Prefix kept, Prefix wanted) {
    boolean alike =
        kept != null
            && kept.last() == wanted.last()
            && kept.graph().inputSize() == wanted.graph().inputSize()
            && kept.lowest() == wanted.lowest()
            && kept.highest() == wanted.highest();
    for (int t = 1; kept != null && alike && t <= wanted.last(); t++) {
      alike = areWiredAlike(kept.graph().nodes().get(t), wanted.graph().nodes().get(t));
    }
    return alike;
  }

  private static boolean areWiredAlike(Node kept, Node wanted) {
    if (kept.layer() instanceof Layer.Sparse x && wanted.layer() instanceof Layer.Sparse y) {
      return kept.derivation().equals(wanted.derivation())
          && x.input() == y.input()
          && Arrays.equals(x.starts(), y.starts())
          && Arrays.equals(x.columns(), y.columns());
    }
    return kept.layer().equals(wanted.layer());
  }

  private static void copyNumbers(Graph from, Graph to) {
    for (int t = 1; t < from.nodes().size(); t++) {
      if (from.layer(t) instanceof Layer.Sparse x && to.layer(t) instanceof Layer.Sparse y) {
        System.arraycopy(x.weights(), 0, y.weights(), 0, y.weights().length);
        System.arraycopy(x.bias(), 0, y.bias(), 0, y.bias().length);
      }
    }
  }

  /** A region is immutable, so its arrays must not be the ones that are overwritten. */
  private static Prefix withOwnNumbers(Prefix prefix) {
    List<Node> nodes = new ArrayList<>();
    for (Node node : prefix.graph().nodes()) {
      Layer layer =
          node.layer() instanceof Layer.Sparse x
              ? new Layer.Sparse(
                  x.input(), x.starts(), x.columns(), x.weights().clone(), x.bias().clone())
              : node.layer();
      nodes.add(new Node(node.name(), layer, node.derivation(), node.shape()));
    }
    Graph graph = new Graph(nodes, prefix.last(), prefix.last());
    return new Prefix(graph, prefix.labels(), prefix.lowest(), prefix.highest());
  }
}
