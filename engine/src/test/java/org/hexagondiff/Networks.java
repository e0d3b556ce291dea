package org.hexagondiff;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.hexagondiff.eval.Evaluator;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.Node;
import org.hexagondiff.model.Model;

/** Networks made from graphs. */
final class Networks {
  private Networks() {}

  static Network of(Graph graph) {
    return new Network(Model.of(graph));
  }

  /** The graph with its outputs shifted so that they are all level at a point. */
  static Graph levelled(Graph graph, double[] point) {
    int size = graph.outputSize();
    int[] starts = new int[size + 1];
    Arrays.setAll(starts, j -> j);
    double[] ones = new double[size];
    Arrays.fill(ones, 1);
    double[] shifts =
        Arrays.stream(new Evaluator(graph).evaluate(point)).map(value -> -value).toArray();
    List<Node> nodes = new ArrayList<>(graph.nodes());
    nodes.add(
        new Node(
            "shift",
            new Layer.Sparse(graph.output(), starts, Arrays.copyOf(starts, size), ones, shifts)));
    return new Graph(nodes, nodes.size() - 1, nodes.size() - 1);
  }
}
