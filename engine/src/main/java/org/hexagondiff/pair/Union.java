package org.hexagondiff.pair;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.Layer;
import org.hexagondiff.graph.LayerParts;
import org.hexagondiff.graph.Node;

/** The needed layers of two graphs over one input, in topological order but not yet paired. */
final class Union {
  private final List<Node> nodes = new ArrayList<>();
  private final Map<Sameness, Integer> known = new HashMap<>();
  private final boolean sharing;
  private final Side first;
  private final Side second;
  private final boolean[] inFirst;
  private final boolean[] inSecond;

  /**
   * One graph's place in the union.
   *
   * @param tensors for each tensor of the graph, that of the union, or -1 if it was dropped
   */
  @SuppressWarnings("ArrayRecordComponent")
  record Side(int[] tensors, Pair.Ends ends) {}

  /** With {@code sharing}, layers that compute the same function become one. */
  Union(Graph firstGraph, Graph secondGraph, boolean sharing) {
    if (firstGraph.inputSize() != secondGraph.inputSize()) {
      throw new IllegalArgumentException("the inputs differ in size");
    }
    this.sharing = sharing;
    nodes.add(firstGraph.nodes().get(0).under(secondGraph.nodes().get(0).ceiling()));
    first = add(firstGraph);
    second = add(secondGraph);
    inFirst = needed(nodes, first.ends());
    inSecond = needed(nodes, second.ends());
  }

  private Side add(Graph graph) {
    boolean[] needed = needed(graph.nodes(), new Pair.Ends(graph.output(), graph.logits()));
    int[] tensors = new int[needed.length];
    for (int t = 1; t < tensors.length; t++) {
      tensors[t] = needed[t] ? add(graph.nodes().get(t).rewired(tensors)) : -1;
    }
    return new Side(tensors, new Pair.Ends(tensors[graph.output()], tensors[graph.logits()]));
  }

  private int add(Node node) {
    Integer same = sharing ? known.putIfAbsent(new Sameness(node), nodes.size()) : null;
    if (same != null) {
      nodes.set(same, nodes.get(same).under(node.ceiling()));
      return same;
    }
    nodes.add(node);
    return nodes.size() - 1;
  }

  /** Marks the tensors on which a network's ends depend. */
  static boolean[] needed(List<Node> nodes, Pair.Ends ends) {
    boolean[] needed = new boolean[nodes.size()];
    needed[ends.output()] = true;
    needed[ends.logits()] = true;
    for (int t = needed.length - 1; t > 0; t--) {
      if (needed[t]) {
        for (int input : nodes.get(t).layer().reads()) {
          needed[input] = true;
        }
      }
    }
    return needed;
  }

  List<Node> nodes() {
    return nodes;
  }

  int size() {
    return nodes.size();
  }

  Layer layer(int tensor) {
    return nodes.get(tensor).layer();
  }

  /** Exchanges the two tensors that a layer reads, whose order must be immaterial. */
  void exchangeOperands(int tensor) {
    int[] operands = layer(tensor).inputs();
    int[] renamed = new int[size()];
    renamed[operands[0]] = operands[1];
    renamed[operands[1]] = operands[0];
    nodes.set(tensor, nodes.get(tensor).rewired(renamed));
  }

  Side first() {
    return first;
  }

  Side second() {
    return second;
  }

  /** Whether a tensor is a non-linear layer of the first network alone. */
  boolean pairableInFirst(int tensor) {
    return !inSecond[tensor] && LayerParts.of(layer(tensor)).needsTwin();
  }

  /** Whether a tensor is a non-linear layer of the second network alone. */
  boolean pairableInSecond(int tensor) {
    return !inFirst[tensor] && LayerParts.of(layer(tensor)).needsTwin();
  }
}
