package org.hexagondiff.graph;

import org.jspecify.annotations.Nullable;

/**
 * Builds products of two tensors. A scalar on either factor of a matrix product moves behind it:
 * exporters scale attention's queries, keys or scores, and these are to pair.
 */
public record Factors(GraphBuilder graph, String name) {
  /** Adds a {@link Layer.Product} with no known limit. */
  public int product(int left, int right, int batch, int rows, int inner, int columns) {
    Layer.Sparse first = inner > 1 ? scaling(left) : null;
    Layer.Sparse second = inner > 1 ? scaling(right) : null;
    int a = first == null ? left : graph.select(name, first.input(), first.columns());
    int b = second == null ? right : graph.select(name, second.input(), second.columns());
    int product =
        graph.add(
            name, new Layer.Product(a, b, batch, rows, inner, columns, Double.POSITIVE_INFINITY));
    return scaled(scaled(product, left, first), right, second);
  }

  /** The tensor's layer if it only rearranges and multiplies by one number other than 1. */
  private Layer.@Nullable Sparse scaling(int tensor) {
    return graph.layer(tensor) instanceof Layer.Sparse layer
            && layer.columns().length == layer.size()
            && Selection.isElementwise(layer)
            && Selection.allEqual(layer.bias(), 0)
            && layer.weights()[0] != 1
            && Selection.allEqual(layer.weights(), layer.weights()[0])
            // Equal rounded weights need not be equal real ones.
            && (graph.node(tensor).derivation().isEmpty() || graph.isUniform(tensor))
        ? layer
        : null;
  }

  private int scaled(int product, int factor, Layer.@Nullable Sparse scaling) {
    if (scaling == null) {
      return product;
    }
    double[] scale = {scaling.weights()[0]};
    SparseRows rows = SparseRows.diagonal(graph.budget(), graph.size(product), scale, 0);
    Node origin = graph.node(factor);
    String derivation =
        origin.derivation().isEmpty()
            ? ""
            : new Derivation("factor").with(origin.derivation()).finish();
    return graph.addAs(origin, rows.over(product), derivation);
  }
}
