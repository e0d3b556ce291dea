package org.hexagondiff.graph;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Layers that compute a network's input from a region's parameters. Put before both networks, they
 * make the region a box.
 *
 * @param graph from the parameters to the input, which is its last tensor
 * @param labels for the first coordinates of the box
 * @param lowest the least value that it gives any input, or negative infinity
 * @param highest the greatest, or infinity
 */
public record Prefix(Graph graph, List<Label> labels, double lowest, double highest) {
  /** A parameter's name, and the value that the user knows it to have where the box has 0. */
  public record Label(String name, double origin) {}

  /** The parameters at a point of the box, in order. */
  public Map<String, Double> parameters(double[] point) {
    Map<String, Double> values = new LinkedHashMap<>();
    for (int k = 0; k < labels.size(); k++) {
      values.put(labels.get(k).name(), labels.get(k).origin() + point[k]);
    }
    return values;
  }

  /** The tensor that holds the network's input, here and in every graph that this precedes. */
  public int last() {
    return graph.output();
  }

  /** The network as a function of the parameters. */
  public Graph before(Graph network) {
    return new Graph(
        before(network.nodes()), last() + network.output(), last() + network.logits(), this);
  }

  /** These layers and then the given ones, whose tensors all move up by {@link #last}. */
  public List<Node> before(List<Node> nodes) {
    int[] renamed = new int[nodes.size()];
    Arrays.setAll(renamed, tensor -> last() + tensor);
    List<Node> all = new ArrayList<>(graph.nodes());
    all.set(last(), all.get(last()).under(nodes.get(0).ceiling()));
    nodes.stream().skip(1).forEach(node -> all.add(node.rewired(renamed)));
    return all;
  }

  /** The nearest float32 input that keeps within the limits. */
  public double[] float32(double[] input) {
    double[] rounded = new double[input.length];
    for (int i = 0; i < input.length; i++) {
      float value = (float) input[i];
      rounded[i] =
          value < lowest ? Math.nextUp(value) : value > highest ? Math.nextDown(value) : value;
    }
    return rounded;
  }
}
