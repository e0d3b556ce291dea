package org.hexagondiff.eval;

import org.hexagondiff.graph.Graph;
import org.jspecify.annotations.Nullable;

/** Reads a dense, convolutional or sparse layer a neuron at a time. For one thread. */
public final class WeightedSums {
  private final AffineEvaluator layer;
  private final Terms terms = new Terms();

  private WeightedSums(AffineEvaluator layer) {
    this.layer = layer;
  }

  /** Null for a layer of another kind. The tensor must not be the input. */
  public static @Nullable WeightedSums of(Graph graph, int tensor) {
    return LayerEvaluator.of(graph, tensor) instanceof AffineEvaluator affine
        ? new WeightedSums(affine)
        : null;
  }

  /** Turns to a neuron, and returns the number of its terms that are not zero. */
  public int turnTo(int neuron) {
    layer.list(neuron, terms);
    return terms.count;
  }

  public int column(int term) {
    return terms.columns[term];
  }

  public double weight(int term) {
    return terms.weights[term];
  }

  public double bias() {
    return terms.bias;
  }
}
