package org.hexagondiff.graph;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A network as a real function: layers in topological order, the input first.
 *
 * @param output the tensor that the network returns
 * @param logits the tensor under a final softmax, or {@code output} if there is none
 * @param prefix the first layers, if they belong to a region and not to the network
 */
public record Graph(List<Node> nodes, int output, int logits, @Nullable Prefix prefix) {
  public Graph(List<Node> nodes, int output, int logits) {
    this(nodes, output, logits, null);
  }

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

  /** The neurons of all its tensors. */
  public long neurons() {
    long neurons = 0;
    for (Node node : nodes) {
      neurons += node.layer().size();
    }
    return neurons;
  }

  public boolean quantises() {
    return nodes.stream().anyMatch(node -> node.layer() instanceof Layer.Quantize);
  }

  /** The same with every quantiser rounding to the nearest level, whatever a runtime does. */
  public Graph withoutRules() {
    List<Node> plain = new ArrayList<>();
    for (Node node : nodes) {
      plain.add(
          node.layer() instanceof Layer.Quantize layer && layer.rule() != null
              ? node.joined(new Layer.Quantize(layer.input(), layer.steps()), "", List.of(), 0)
              : node);
    }
    return new Graph(plain, output, logits, prefix);
  }

  public boolean endsInSoftmax() {
    return logits != output;
  }
}
