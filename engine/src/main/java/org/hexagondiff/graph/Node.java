package org.hexagondiff.graph;

import java.util.ArrayList;
import java.util.List;

/**
 * A layer with its origin.
 *
 * @param name what the user knows it by, such as the ONNX node's name
 * @param recipe empty if the layer's numbers are exact. Otherwise it identifies the stored numbers
 *     and the formula behind them, since equal rounded weights need not be equal real ones.
 * @param shape the dimensions of the tensor that it computes, whose product is the layer's size
 * @param stored the names of the file's tensors behind the layer's numbers, the largest first
 * @param drift how far those numbers may be from the ones that a float32 runtime computes for them,
 *     relative to each. It is 0 for stored numbers, and may be infinite.
 */
@SuppressWarnings("ArrayRecordComponent") // Nodes are never compared.
public record Node(
    String name, Layer layer, String recipe, int[] shape, List<String> stored, double drift) {
  public Node(String name, Layer layer, String recipe, int[] shape) {
    this(name, layer, recipe, shape, List.of(), 0);
  }

  public Node(String name, Layer layer, String recipe) {
    this(name, layer, recipe, new int[] {layer.size()});
  }

  public Node(String name, Layer layer) {
    this(name, layer, "");
  }

  /** The same node reading tensor {@code renamed[t]} wherever this one reads {@code t}. */
  public Node rewired(int[] renamed) {
    return new Node(name, layer.rewired(renamed), recipe, shape, stored, drift);
  }

  /** This node with a layer that also holds numbers of another origin. */
  Node joined(Layer both, String bothRecipe, List<String> otherStored, double otherDrift) {
    List<String> names = new ArrayList<>(stored);
    names.addAll(otherStored);
    return new Node(name, both, bothRecipe, shape, List.copyOf(names), Math.max(drift, otherDrift));
  }
}
