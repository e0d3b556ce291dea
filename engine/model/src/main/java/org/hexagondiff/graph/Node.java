package org.hexagondiff.graph;

import java.util.ArrayList;
import java.util.List;

/**
 * A layer with its origin.
 *
 * @param name what the user knows it by, such as the ONNX node's name
 * @param derivation empty if the layer's numbers are exact. Otherwise it identifies the stored
 *     numbers and the formula behind them, since equal rounded weights need not be equal real ones.
 * @param shape the dimensions of the tensor that it computes, whose product is the layer's size
 * @param stored the names of the file's tensors behind the layer's numbers, the largest first
 * @param drift how far those numbers may be from the ones that a float32 runtime computes for them,
 *     relative to each. It is 0 for stored numbers, and may be infinite. A product has no numbers,
 *     and its drift is that of its result.
 * @param ceiling what its tensor must stay within for the graph to be the model
 * @param biasNode the name of the node that its bias comes from: its own, or a later one's
 */
@SuppressWarnings("ArrayRecordComponent") // Nodes are never compared.
public record Node(
    String name,
    Layer layer,
    String derivation,
    int[] shape,
    List<String> stored,
    double drift,
    Ceiling ceiling,
    String biasNode) {
  public Node(
      String name, Layer layer, String derivation, int[] shape, List<String> stored, double drift) {
    this(name, layer, derivation, shape, stored, drift, Ceiling.NONE, name);
  }

  public Node(String name, Layer layer, String derivation, int[] shape) {
    this(name, layer, derivation, shape, List.of(), 0);
  }

  public Node(String name, Layer layer, String derivation) {
    this(name, layer, derivation, new int[] {layer.size()});
  }

  public Node(String name, Layer layer) {
    this(name, layer, "");
  }

  /** The same node reading tensor {@code renamed[t]} wherever this one reads {@code t}. */
  public Node rewired(int[] renamed) {
    return new Node(
        name, layer.rewired(renamed), derivation, shape, stored, drift, ceiling, biasNode);
  }

  /** The same node with another layer of its shape. */
  public Node with(Layer other) {
    return new Node(name, other, derivation, shape, stored, drift, ceiling, biasNode);
  }

  /** The same node under one more ceiling. */
  public Node under(Ceiling other) {
    return other.isSet()
        ? new Node(name, layer, derivation, shape, stored, drift, ceiling.and(other), biasNode)
        : this;
  }

  /** This node with a layer that also holds numbers of another origin. */
  Node joined(Layer both, String bothDerivation, List<String> otherStored, double otherDrift) {
    List<String> names = new ArrayList<>(stored);
    names.addAll(otherStored);
    return new Node(
        name,
        both,
        bothDerivation,
        shape,
        List.copyOf(names),
        Math.max(drift, otherDrift),
        ceiling,
        biasNode);
  }

  /** This node, with its bias put down to another. */
  Node biasedBy(String other) {
    return new Node(name, layer, derivation, shape, stored, drift, ceiling, other);
  }
}
