package org.hexagondiff.graph;

import java.util.List;

/**
 * A network as a real function: layers in topological order, the input first.
 *
 * @param output the tensor that the network returns
 * @param logits the tensor under a final softmax, or {@code output} if there is none
 */
public record Graph(List<Node> nodes, int output, int logits) {
  public Graph {
    nodes = List.copyOf(nodes);
  }

  public Layer layer(int tensor) {
    return nodes.get(tensor).layer();
  }

  public int inputSize() {
    return layer(0).size();
  }

  public int outputSize() {
    return layer(output).size();
  }

  public boolean endsInSoftmax() {
    return logits != output;
  }
}
