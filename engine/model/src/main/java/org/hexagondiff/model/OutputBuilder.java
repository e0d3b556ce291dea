package org.hexagondiff.model;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.hexagondiff.graph.Graph;
import org.hexagondiff.graph.GraphBuilder;
import org.hexagondiff.graph.Refusal;

/** Ends a model of any file format: joins its outputs, and makes the graphs that its head needs. */
public final class OutputBuilder {
  private final GraphBuilder builder;
  private final int output;
  private final Map<Integer, Graph> graphs = new HashMap<>();

  /** Adds the graph's last tensor, which runs through all these. */
  public OutputBuilder(GraphBuilder builder, String name, List<Integer> outputs) {
    this.builder = builder;
    output = joined(name, outputs);
  }

  private int joined(String name, List<Integer> parts) {
    if (parts.size() == 1) {
      return parts.get(0);
    }
    int head = joined(name, parts.subList(0, parts.size() / 2));
    int tail = joined(name, parts.subList(parts.size() / 2, parts.size()));
    int before = builder.size(head);
    int[] front = builder.budget().ints(before + builder.size(tail));
    int[] back = builder.budget().ints(front.length);
    for (int j = 0; j < front.length; j++) {
      front[j] = j < before ? j : -1;
      back[j] = Math.max(-1, j - before);
    }
    return builder.sum(name, builder.select(name, head, front), builder.select(name, tail, back));
  }

  /** The graph whose logits are its output. */
  public Graph graph() {
    return withLogits(output);
  }

  /** The graph with these logits, as one object for each. */
  public Graph withLogits(int tensor) {
    Graph graph = graphs.get(tensor);
    if (graph == null) {
      graph = builder.build(output, tensor);
      graphs.put(tensor, graph);
    }
    return graph;
  }

  /** A tensor under a softmax may hold an infinite mask, and then no graph can end in it. */
  public Graph withLogits(int tensor, int otherwise) {
    try {
      return withLogits(tensor);
    } catch (Refusal infinite) {
      return withLogits(otherwise);
    }
  }
}
