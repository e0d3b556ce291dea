package org.hexagondiff.graph;

import java.util.ArrayList;
import java.util.List;

/** Describes a graph's layers for a person. */
public final class NetworkLayers {
  private NetworkLayers() {}

  public static List<String> describe(Graph graph) {
    List<String> lines = new ArrayList<>();
    for (int t = 0; t < graph.nodes().size(); t++) {
      Layer layer = graph.layer(t);
      StringBuilder line = new StringBuilder().append('#').append(t).append(' ');
      line.append(layer.title());
      String separator = " of #";
      for (int input : layer.inputs()) {
        line.append(separator).append(input);
        separator = " and #";
      }
      line.append(", ").append(layer.size()).append(layer.size() == 1 ? " neuron" : " neurons");
      if (graph.endsInSoftmax() && t == graph.logits()) {
        line.append(", the logits");
      }
      lines.add(line.append(" (").append(graph.nodes().get(t).name()).append(')').toString());
    }
    return List.copyOf(lines);
  }
}
