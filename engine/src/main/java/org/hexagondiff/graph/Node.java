package org.hexagondiff.graph;

/**
 * A layer with its origin.
 *
 * @param name what the user knows it by, such as the ONNX node's name
 * @param recipe empty if the layer's numbers are exact. Otherwise it identifies the stored numbers
 *     and the formula behind them, since equal rounded weights need not be equal real ones.
 */
public record Node(String name, Layer layer, String recipe) {
  public Node(String name, Layer layer) {
    this(name, layer, "");
  }
}
